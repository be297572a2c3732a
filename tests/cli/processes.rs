//! Signals, pipes, limits, full disks and links.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::common::*;

pub(crate) fn signal(child: &Child, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).assert().success();
}

/// The binary, under a setting of GNU `env` for its signals. The tests may have inherited an ignore.
pub(crate) fn with_signals(folder: &Folder, setting: &str, arguments: &str) -> Command {
    if !cfg!(target_os = "linux") {
        return folder.command(arguments);
    }
    let mut env = Command::new("env");
    env.args([setting, BINARY]).args(arguments.split(' ')).current_dir(folder.path(""));
    env
}

/// Runs with files limited to this many blocks of 512 bytes, as on a disk that fills up.
fn with_small_disk(folder: &Folder, blocks: u32, arguments: &str) -> assert_cmd::assert::Assert {
    in_shell(folder, &format!("ulimit -f {blocks}"), arguments).assert()
}

/// The binary, run by a shell that first does `setting`.
fn in_shell(folder: &Folder, setting: &str, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setting}; exec \"$0\" {arguments}"), BINARY]);
    shell.current_dir(folder.path(""));
    shell
}

#[test]
fn a_count_killed_at_random_moments_resumes_to_the_same_table() {
    kill_and_resume("-b 7 --by board", "--engine sweep");
    kill_and_resume("-b 5x80 --kind closed", "--scratch disk");
}

fn kill_and_resume(question: &str, flags: &str) {
    let (folder, mut random) = (Folder::new(), ChaCha8Rng::seed_from_u64(36));
    let (command, mut recorded) =
        (&format!("{question} {flags} --checkpoint file -j 2"), String::new());
    folder.write("file", "");
    for name in ["KILL", "TERM", "KILL", "INT"].iter().cycle().take(12) {
        let mut child =
            folder.command(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        sleep(Duration::from_millis(u64::from(random.next_u32() % 300)));
        signal(&child, name);
        child.wait().unwrap();
        let now = folder.read("file");
        assert!(now.starts_with(&recorded));
        recorded = now[..now.rfind('\n').unwrap_or(0)].to_owned();
    }
    assert_eq!(folder.stdout(command), output(question));
    assert_eq!(fs::read_dir(folder.path("disk")).into_iter().flatten().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_sweep_keeps_within_its_memory() {
    let (folder, question) = (Folder::new(), "-b 7x10 --kind closed --by board -j 1");
    let mut child =
        folder.command(&format!("{question} --memory 96M")).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kibibytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = kibibytes.map_or(peak, |text| text.trim().parse().unwrap());
        sleep(Duration::from_millis(20));
    }
    assert!(child.wait().unwrap().success() && (1..96 << 10).contains(&peak), "{peak} KiB");
    in_shell(&folder, "ulimit -d 60000", question).assert().code(2).stderr(contains("memory"));
}

#[test]
fn a_sweep_that_does_not_fit_names_the_scratch_flag_and_a_full_disk_leaves_that_clean() {
    let (folder, command) = (Folder::new(), "-b 8 --by board -j 1 --memory 80M");
    folder.run(command).code(2).stderr(contains("--scratch DIR").and(contains("iB of disk")));
    with_small_disk(&folder, 100, &format!("{command} --scratch disk"))
        .code(2)
        .stderr(contains("File too large"));
    assert_eq!(fs::read_dir(folder.path("disk")).unwrap().count(), 0);
}

#[test]
fn a_full_disk_loses_no_record_and_no_old_file() {
    let folder = Folder::new();
    folder.stdout("-b 5x6 --by ends --checkpoint whole");
    let blocks = folder.read("whole").len() as u32 / 512;
    for blocks in [1, blocks - 1] {
        with_small_disk(&folder, blocks, "-b 5x6 --by ends --checkpoint file")
            .code(2)
            .stderr(contains("error: file"));
    }
    folder
        .run("-b 5x6 --by ends --checkpoint file")
        .success()
        .stdout(output("-b 5x6 --by ends"))
        .stderr(contains("resuming"));
    folder.write("old.txt", "kept");
    for command in ["list", "count --by ends", "solve -b 30"] {
        with_small_disk(&folder, 1, &format!("{command} -o old.txt"))
            .code(2)
            .stderr(contains("cannot write old.txt"));
        assert_eq!((folder.read("old.txt").as_str(), folder.files()), ("kept", 3));
    }
}

#[test]
fn a_job_of_hours_says_so_and_a_signal_stops_it_with_its_code() {
    let folder = Folder::new();
    folder.write("old.txt", "kept");
    let jobs =
        [("count --engine walk", "INT", 130), ("list --kind closed --distinct", "TERM", 143)];
    for (command, name, code) in jobs {
        let arguments = format!("{command} -b 8 -j 1 --progress always -o old.txt");
        let mut command = with_signals(&folder, "--default-signal", &arguments);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.next().unwrap().contains('%'));
        assert!(lines.next().unwrap().contains("hours"));
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), Some(code));
        assert_eq!((folder.read("old.txt").as_str(), folder.files()), ("kept", 1));
    }
}

#[test]
fn a_closed_pipe_ends_a_run_silently() {
    for command in
        ["list -b 8", "solve -b 300 -q", "solve -b 300 -f json -q", "solve -b 100 -f svg -q"]
    {
        let mut command = Folder::new().command(command);
        let mut child =
            command.current_dir(".").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        child.wait_with_output().unwrap().assert().success().stderr("");
    }
}

#[test]
fn pipes_links_and_permissions_survive_being_written_to() {
    let folder = Folder::new();
    Command::new("mkfifo").arg(folder.path("pipe")).assert().success();
    let mut child = folder.command("list -b 3x4 -o pipe").spawn().unwrap();
    assert_eq!(folder.read("pipe"), output("list -b 3x4"));
    assert!(
        child.wait().unwrap().success()
            && folder.path("pipe").metadata().unwrap().file_type().is_fifo()
    );

    folder.write("real", "old");
    fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link.csv")).unwrap();
    folder.stdout("-b 5 -o link.csv -o /dev/null");
    assert_eq!(folder.read("real"), output("-b 5 -f csv"));
    assert!(folder.path("link.csv").is_symlink());
    assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_replaced_file_keeps_its_owner_and_group() {
    let folder = Folder::new();
    folder.write("file", "old");
    // Only root can give the file away. For anyone else it stays their own.
    chown(folder.path("file"), Some(1234), Some(5678)).ok();
    let owner = || folder.path("file").metadata().map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    folder.stdout("solve -o file");
    assert_eq!((owner(), folder.read("file")), (before, output("solve")));
}

#[test]
fn stdout_by_another_name_gets_the_answer_once() {
    let (folder, table) = (Folder::new(), output("-b 5"));
    assert_eq!(output("-b 5 -o /dev/stdout -o /dev/fd/1"), table);
    in_shell(&folder, "true", "-b 5 -o /dev/stdout > file").assert().success();
    assert_eq!(folder.read("file"), table);
}

#[test]
fn a_time_limit_holds_while_the_reader_stalls() {
    let folder = Folder::new();
    for streams in ["2> errors", "2>&1"] {
        let mut list = in_shell(&folder, "true", &format!("list --time-limit 300ms {streams}"));
        let mut child = list.stdout(Stdio::piped()).spawn().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
    assert!(folder.read("errors").contains("gave up at the time limit"));
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::io::Write;
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    /// A job of hours, which is under way once it has made its draft.
    const LONG: &str = "list -b 8 --kind closed --distinct -j 1 -q -o tours.txt";

    fn await_draft(folder: &Folder) {
        let is_written = |file: fs::DirEntry| file.metadata().is_ok_and(|file| file.len() > 0);
        while !fs::read_dir(folder.path("")).unwrap().flatten().any(is_written) {
            sleep(Duration::from_millis(10));
        }
    }

    #[test]
    fn help_to_a_full_disk_is_an_error() {
        for arguments in ["--help", "--version", "help solve"] {
            let mut command = in_shell(&Folder::new(), "true", &format!("{arguments} > /dev/full"));
            command.current_dir(".").assert().code(2).stderr(contains("cannot write stdout"));
        }
    }

    #[test]
    fn a_hangup_leaves_no_draft_and_stays_ignored_if_it_was() {
        for (setting, ending) in [("--default-signal", Some(1)), ("--ignore-signal=HUP", None)] {
            let folder = Folder::new();
            let mut child =
                with_signals(&folder, setting, LONG).stderr(Stdio::null()).spawn().unwrap();
            await_draft(&folder);
            signal(&child, "HUP");
            if ending.is_none() {
                sleep(Duration::from_millis(200));
                assert!(child.try_wait().unwrap().is_none());
                signal(&child, "TERM");
            }
            assert_eq!((child.wait().unwrap().signal(), folder.files()), (ending, 0));
        }
    }

    #[test]
    fn ctrl_c_at_a_terminal_stops_a_shell_loop() {
        for streams in ["", "2> /dev/null"] {
            let (folder, mut script) = (Folder::new(), Command::new("env"));
            let job =
                format!("for n in 1 2; do \"$BINARY\" {LONG} {streams}; touch on; exit; done");
            script
                .args(["--default-signal", "script", "-qc", &job, "/dev/null"])
                .envs([("SHELL", "/bin/bash"), ("BINARY", BINARY)]);
            script.current_dir(folder.path("")).stdin(Stdio::piped()).stdout(Stdio::null());
            let mut terminal = script.spawn().unwrap();
            await_draft(&folder);
            let mut keys = terminal.stdin.take().unwrap();
            keys.write_all(b"\x03").unwrap();
            terminal.wait().unwrap();
            assert_eq!(folder.files(), 0);
        }
    }

    #[test]
    fn too_few_addresses_are_an_error_and_a_small_job_makes_do() {
        let folder = Folder::new();
        let limited = |arguments: &str| in_shell(&folder, "ulimit -v 200000", arguments).assert();
        for arguments in ["solve -b 2000 -o file", "list -j 16 -o file", "-j 1000 -o file"] {
            limited(arguments).code(2).stderr(contains("ulimit -v"));
            assert_eq!(folder.files(), 0);
        }
        for arguments in ["list -b 5", "-b 5x6 -j 16"] {
            limited(arguments).success().stdout(output(arguments));
        }
    }

    #[test]
    fn rayon_num_threads_is_heeded_unless_a_flag_says_otherwise() {
        let threads = |flags: &str| {
            let mut list = Folder::new().command(&format!("list {flags}"));
            list.current_dir(".").env("RAYON_NUM_THREADS", "7").stdout(Stdio::piped());
            let mut child = list.spawn().unwrap();
            child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
            let threads = fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
            child.kill().and_then(|()| child.wait()).unwrap();
            threads
        };
        assert_eq!(threads("") - threads("-j 3"), 4);
    }
}
