// ripgrep's exit statuses.
export const FOUND = 0;
export const NOT_FOUND = 1;
export const FAILED = 2;
