const addon = require("./loader.cjs").loadAddon();

// One assignment a name, so that `import { search }` can see them.
exports.search = addon.search;
exports.cursor = addon.cursor;
exports.inspect = addon.inspect;
exports.glob = addon.glob;
exports.locate = addon.locate;
exports.prepare = addon.prepare;
exports.stats = addon.stats;
exports.clear = addon.clear;
exports.capabilities = addon.capabilities;
exports.removeSpills = addon.removeSpills;
exports.internal = addon.internal;
exports.jobs = addon.jobs;
