// Options that skip a test where the system lacks what it needs. Each names what that is.

const underWine = Boolean(process.env.UNDER_WINE);
const onWindows = process.platform === "win32";

export const needsUnix = (feature) => ({ skip: onWindows && `needs ${feature}` });
export const needsLinux = (feature) => ({ skip: process.platform !== "linux" && `needs ${feature}` });

export const needsBash = { skip: underWine && "bash hangs under Wine when it forks" };
export const needsCache = { skip: onWindows && "nothing is cached on Windows" };
export const needsGit = { skip: underWine && "there is no Git for Windows to run under Wine" };
export const needsLinks = { skip: underWine && "Wine cannot make links" };
export const needsLongPaths = { skip: underWine && "Wine cannot give a real path of over 260 characters" };
export const needsTmux = needsUnix("tmux");
