// What the user is told about the settings file, in each language.
/** @import { ExpectedWording, Locale } from "./schema.js" */

/**
 * @typedef {object} SettingsWording
 * @property {(file: string, reason: string) => string} unreadable
 * @property {(file: string, line: number, fault: string) => string} syntax
 * @property {(problem: string) => string} usingDefaults
 * @property {(file: string, line: number, key: string, expected: string, fallback: string) => string} badValue
 * @property {(file: string, line: number, key: string, nearest: string | undefined) => string} unknownKey
 * @property {(file: string, reason: string) => string} notSaved
 * @property {ExpectedWording} expected
 * @property {string} defaults What stands in for a whole section that is rejected.
 */

/** @type {SettingsWording} */
const en = {
  unreadable: (file, reason) => `Signal Grep cannot read ${file}: ${reason}.`,
  syntax: (file, line, fault) => `${file} has an error on line ${line} (${fault}).`,
  usingDefaults: (problem) => `${problem} Default settings apply, and the file is left as it is.`,
  badValue: (file, line, key, expected, fallback) =>
    `${file}, line ${line}: ${key} must be ${expected}. Using ${fallback}.`,
  unknownKey: (file, line, key, nearest) =>
    `${file}, line ${line}: ${key} is not a setting, so it has no effect.${nearest ? ` Did you mean ${nearest}?` : ""}`,
  notSaved: (file, reason) => `Could not save ${file}, so nothing changed. ${reason}`,
  expected: {
    flag: "true or false",
    object: "an object",
    paths: "a list of directories",
    oneOf: (choices) => `one of ${choices.join(", ")}`,
    whole: (least, most) => `a whole number from ${least} to ${most}`,
  },
  defaults: "its defaults",
};

/** @type {SettingsWording} */
const zhCN = {
  unreadable: (file, reason) => `Signal Grep 无法读取 ${file}：${reason}。`,
  syntax: (file, line, fault) => `${file} 第 ${line} 行有错误（${fault}）。`,
  usingDefaults: (problem) => `${problem}已使用默认设置，文件保持原样。`,
  badValue: (file, line, key, expected, fallback) =>
    `${file} 第 ${line} 行：${key} 必须是${expected}。已改用 ${fallback}。`,
  unknownKey: (file, line, key, nearest) =>
    `${file} 第 ${line} 行：${key} 不是设置项，不会生效。${nearest ? `是否想写 ${nearest}？` : ""}`,
  notSaved: (file, reason) => `无法保存 ${file}，设置未更改。${reason}`,
  expected: {
    flag: "布尔值 true 或 false",
    object: "对象",
    paths: "目录列表",
    oneOf: (choices) => `以下之一：${choices.join("、")}`,
    whole: (least, most) => `介于 ${least} 和 ${most} 之间的整数`,
  },
  defaults: "默认值",
};

/** @param {Locale} locale */
export const settingsWording = (locale) => ({ en, "zh-CN": zhCN })[locale];
