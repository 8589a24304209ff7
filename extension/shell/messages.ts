import type { Locale } from "../locales/index.ts";

const en = {
  description: "List or kill background shell jobs, or turn them on or off",
  usage: "Usage: /shell-bg [list | kill ID | on | off]",
  isOn: "Background shell is on.",
  isOff: "Background shell is off. Turn it on with /shell-bg on.",
  busy: "Wait for the agent to finish, then try again.",
  noJobs: "No background jobs.",
  noSuchJob: (id: string) => `No job ${id}. See /shell-bg list.`,
  survivors: "Some of its processes could not be killed.",
  more: (count: number) => `  and ${count} more: /shell-bg list`,
  toolTaken: (tool: string, owner: string) => `Background shell is not in use: ${owner} already provides ${tool}.`,
  notRecovered: (reason: string) => `Could not look for earlier background jobs: ${reason}`,
  state: {
    running: "running",
    runningAfter: (code: number) => `running (shell: exit ${code})`,
    timedOut: "timed out",
    stopped: "stopped",
    unknown: "finished, status unknown",
    exited: (code: number) => `exit ${code}`,
    signalled: (signal: string) => `ended by ${signal}`,
  },
};

export type Messages = typeof en;

const zhCN: Messages = {
  description: "列出或终止后台 shell 任务，或开关此功能",
  usage: "用法：/shell-bg [list | kill ID | on | off]",
  isOn: "后台 shell 已开启。",
  isOff: "后台 shell 已关闭。可用 /shell-bg on 开启。",
  busy: "请等智能体完成后再试。",
  noJobs: "没有后台任务。",
  noSuchJob: (id) => `没有任务 ${id}。请查看 /shell-bg list。`,
  survivors: "该任务的部分进程无法终止。",
  more: (count) => `  另有 ${count} 个：/shell-bg list`,
  toolTaken: (tool, owner) => `后台 shell 未启用：${owner} 已提供 ${tool}。`,
  notRecovered: (reason) => `无法查找先前的后台任务：${reason}`,
  state: {
    running: "运行中",
    runningAfter: (code) => `运行中（shell 退出码 ${code}）`,
    timedOut: "已超时",
    stopped: "已终止",
    unknown: "已结束，状态未知",
    exited: (code) => `退出码 ${code}`,
    signalled: (signal) => `被 ${signal} 终止`,
  },
};

/** Everything that people read about the shell. */
export const shellMessages = (locale: Locale): Messages => ({ en, "zh-CN": zhCN })[locale];
