import type { Messages } from "./en.ts";

export const zhCN: Messages = {
  addonFailed: (reason) => `Signal Grep 未启用，原生模块加载失败：${reason}`,

  settings: {
    unreadable: (file, reason) => `Signal Grep 无法读取 ${file}：${reason}。`,
    syntax: (file, line, fault) => `${file} 第 ${line} 行有错误（${fault}）。`,
    usingDefaults: (problem) => `${problem}已使用默认设置，文件保持原样。`,
    badValue: (file, line, key, expected, fallback) =>
      `${file} 第 ${line} 行：${key} 必须是${expected}。已改用 ${fallback}。`,
    notSaved: (file, reason) => `无法保存 ${file}，设置未更改。${reason}`,
    expected: {
      flag: "布尔值 true 或 false",
      object: "对象",
      paths: "目录列表",
      oneOf: (choices) => `以下之一：${choices.join("、")}`,
      whole: (least, most) => `介于 ${least} 和 ${most} 之间的整数`,
    },
    defaults: "默认值",
  },
};
