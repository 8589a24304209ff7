fn main() {
    napi_build::setup();
    println!(
        "cargo::rustc-env=BUILD_TARGET={}",
        std::env::var("TARGET").expect("cargo sets TARGET")
    );
}
