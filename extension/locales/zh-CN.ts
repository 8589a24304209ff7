import type { Messages } from "./en.ts";

const count = (number: number) => number.toLocaleString("zh-CN");

export const zhCN: Messages = {
  addonFailed: (reason) => `Signal Grep 未启用，原生模块加载失败：${reason}`,
  oldPi: (version, oldest) =>
    `Signal Grep 需要 Pi ${oldest} 或更高版本，当前为 ${version}。结果视图已关闭，工具也可能出错，请升级 Pi。`,
  nameTaken: (tool, owner, fallback) =>
    `${tool} 工具已被 ${owner} 占用，Signal Grep ${fallback ? `改用 ${fallback}` : "不再提供同名工具"}。`,

  commands: {
    describe: {
      health: "查看 Signal Grep 的版本、工具和内存占用",
      clear: "清除 Signal Grep 的快照和缓存",
      grep: "用 Signal Grep 替换 Pi 的 grep（on、off、status）",
      rg: "只使用精简的 rg 工具（on、off、status）",
      metrics: "与 Pi 自带的 grep 比较搜索文本量（on、off、status）",
    },
    usage: (command) => `用法：/${command} on|off|status`,
    refused: (tool, owner) => `${tool} 工具已被 ${owner} 占用，设置未更改。`,
    switched: (tool, on) => `Signal Grep 的 ${tool} 工具已${on ? "开启" : "关闭"}。`,
    status: (setting, on, active) =>
      `${setting} 已${on ? "开启" : "关闭"}。Signal Grep 当前启用的工具：${active.join("、") || "无"}。`,
    cleared: (snapshots, size) => `已清除 ${count(snapshots)} 个快照和缓存（${size}），之前的游标已失效。`,
  },

  health: {
    binary: "二进制",
    tools: "启用的工具",
    none: "无",
    grepOwner: "grep 归属",
    languages: "语言",
    noCtags: "PATH 中没有支持 JSON 输出的 Universal Ctags",
    snapshots: "快照",
    cache: "缓存",
    cacheUse: (mode, files, used, cap) => `${mode}，${count(files)} 个文件，已用 ${used}，上限 ${cap}`,
    settings: "设置",
  },

  metrics: {
    started: "统计已开启，从零开始计数。",
    running: "统计进行中。",
    stopped: "统计已结束。",
    off: "统计未开启。可用 /signal-grep-metrics on 开启。",
    unit: "词元",
    counted: (searches, pages) => `共 ${count(searches)} 次搜索、${count(pages)} 次翻页：`,
    baseline: "Pi 的 grep",
    saved: "节省",
    added: "增加",
    size: (tokens, bytes) => `${count(tokens)} 词元，${count(bytes)} 字节`,
    difference: (tokens, percent) => `${count(tokens)} 词元（${percent}%）`,
    scope: "仅统计搜索文本，不代表整个任务的开销。词元按字符数 ÷ 4 估算。",
  },

  view: {
    inspect: "查看",
    about: "关于",
    more: "继续",
    matches: (matches, files) => `${count(matches)} 处匹配，${count(files)} 个文件`,
    ranked: (listed, searched) => `${count(searched)} 个文件中最相关的 ${listed} 个`,
    noMatches: (searched) => `无匹配，已搜索 ${count(searched)} 个文件`,
    files: (files) => (files === 0 ? "未找到文件" : `${count(files)} 个文件`),
    changedFiles: (files) => `${count(files)} 个文件有改动`,
    listed: (listed, files) => `列出 ${count(listed)} ${files ? "个文件" : "项"}`,
    progress: (files, matches) => `搜索中… ${count(files)} 个文件，${count(matches)} 处匹配`,
    expand: (more, key) => `${more > 0 ? `还有 ${more} 项 · ` : ""}${key} 展开`,
    reinterpreted: {
      repaired: (pattern) => `模式已修正为 ${pattern}`,
      literal: (pattern) => `已按纯文本搜索：${pattern}`,
      multiline: (pattern) => `已跨行匹配：${pattern}`,
      ignoreCase: (pattern) => `忽略大小写后才有匹配：${pattern}`,
    },
    partial: "结果不完整：未保留全部匹配行",
    unreadable: (paths) => `${count(paths)} 个路径无法读取`,
    changed: (files) => `${count(files)} 个文件在搜索后有改动`,
    deferred: "已推迟：本次回复空间不足",
    omitted: (lines) => `省略了 ${count(lines)} 行`,
    structure: {
      directory: "目录",
      notFound: "未找到定义",
      inferred: "根据缩进和括号推断",
      noProvider: "没有该语言的解析器",
      noEnclosingSymbol: "不在任何符号内",
      parseError: "文件解析失败",
      fileTooLarge: "文件过大，未解析",
      sourceUnavailable: "无法读取源文件",
      sourceChanged: "文件在搜索后有改动",
    },
  },
};
