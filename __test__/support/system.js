// Options that skip a test where the system lacks what it needs. Each names what that is.

const underWine = Boolean(process.env.UNDER_WINE);

export const needsGit = { skip: underWine && "the run under Wine has no Git for Windows" };
export const needsLinks = { skip: underWine && "Wine cannot make links" };
export const needsLongPaths = { skip: underWine && "Wine cannot give a real path of over 260 characters" };
export const needsSpeed = { skip: underWine && "the build for Wine is not optimised" };
export const needsTmux = { skip: process.platform === "win32" && "Windows has no tmux" };
