// Lints the whole crate as each other Unix system would compile it. Nothing is linked.
import { run } from "../run.js";

const TARGETS = ["aarch64-apple-darwin"];
/** These have no package, and cargo compiles their standard libraries. */
const SOURCE_ONLY_TARGETS = ["x86_64-unknown-freebsd", "aarch64-linux-android"];

/** The grammars' C would need each system's headers, and no lint depends on it. */
const NO_C_COMPILER = { TARGET_CC: "true", TARGET_AR: "true", CRATE_CC_NO_DEFAULTS: "1" };

/** On Android, clippy does not see that a `thread_local!` is already `const`. */
const LINTS = ["-D", "warnings", "-A", "clippy::missing_const_for_thread_local"];

export function lintForOtherSystems() {
  for (const target of [...TARGETS, ...SOURCE_ONLY_TARGETS]) {
    const ownStd = SOURCE_ONLY_TARGETS.includes(target) && { RUSTC_BOOTSTRAP: "1", CARGO_UNSTABLE_BUILD_STD: "std" };
    // `cargo clippy` may prefer rustup's to the one on PATH.
    run(["cargo-clippy", "clippy", "--locked", "--target", target, "--", ...LINTS], {
      env: { ...NO_C_COMPILER, ...ownStd },
    });
  }
}
