use std::path::Path;

#[cfg(unix)]
use super::super::ctags;
use super::super::{Outline, ctags_version, outline};
use super::parse;
use crate::control::Control;

#[test]
fn reports_the_installed_version() {
    assert!(
        ctags_version()
            .unwrap()
            .starts_with(|first: char| first.is_ascii_digit())
    );
}

#[test]
fn a_file_name_is_never_an_option_or_a_command() {
    for name in [
        "--version.proto",
        "$(exit 1); a b.proto",
        "no/such/folder/ü.proto",
    ] {
        assert_eq!(
            parse(name, b"message Title {\n}\n").symbols[0].name,
            "Title",
            "{name}"
        );
    }
}

#[test]
fn a_file_that_is_ctags_configuration_is_not_obeyed() {
    let outline = outline(
        Path::new(".ctags"),
        b"--no-such-option\n",
        &Control::default(),
    )
    .unwrap();
    assert!(matches!(outline, Outline::NoProvider), "{outline:?}");
}

#[test]
fn without_end_lines_there_is_no_provider() {
    for (name, text) in [("notes.unknown", "text\n"), ("boot.asm", "start:\n  nop\n")] {
        let outline = outline(Path::new(name), text.as_bytes(), &Control::default()).unwrap();
        assert!(
            matches!(outline, Outline::NoProvider),
            "{name}: {outline:?}"
        );
    }
}

#[cfg(unix)]
mod stand_ins {
    use std::os::unix::fs::PermissionsExt;
    use std::path::PathBuf;
    use std::{env, fs, thread};

    use super::super::super::budget::ParseBudget;
    use super::*;
    use crate::error::Code;

    fn program(folder: &Path, script: &str) -> PathBuf {
        let path = folder.join("ctags");
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    #[test]
    fn a_relative_folder_in_path_is_not_searched() {
        let folder = tempfile::tempdir().unwrap();
        let program = program(folder.path(), "");
        let to_root = "../".repeat(env::current_dir().unwrap().components().count());
        let relative = Path::new(&to_root).join(folder.path().strip_prefix("/").unwrap());
        assert!(relative.join("ctags").is_file());
        assert_eq!(
            ctags::candidates(&env::join_paths([&relative, folder.path()]).unwrap()),
            [program]
        );
    }

    #[test]
    fn another_ctags_or_an_endless_one_is_not_used() {
        let folder = tempfile::tempdir().unwrap();
        for script in [
            "echo Exuberant Ctags 5.8, +json",
            "echo Universal Ctags 6.0.0, +regex",
            "exec yes",
        ] {
            let program = program(folder.path(), script);
            assert!(
                ctags::Ctags::probe(&program, &ParseBudget::new(&Control::default())).is_none(),
                "{script}"
            );
        }
    }

    #[test]
    fn an_abort_kills_and_awaits_the_program() {
        let folder = tempfile::tempdir().unwrap();
        let pid_file = folder.path().join("pid");
        let program = program(
            folder.path(),
            &format!("echo $$ > '{}'; exec sleep 600", pid_file.display()),
        );
        let pid = || fs::read_to_string(&pid_file).ok()?.trim().parse().ok();
        let control = Control::default();
        thread::scope(|scope| {
            // Starting fails while a thread that forked for another test still has the script open for writing.
            let probe = scope.spawn(|| {
                while !control.has_failed() {
                    ctags::Ctags::probe(&program, &ParseBudget::new(&control));
                }
            });
            while pid().is_none() && !probe.is_finished() {
                thread::yield_now();
            }
            control.fail(Code::Aborted.because("stop"));
        });
        let pid = rustix::process::Pid::from_raw(pid().unwrap()).unwrap();
        assert_eq!(
            rustix::process::test_kill_process(pid),
            Err(rustix::io::Errno::SRCH)
        );
    }
}
