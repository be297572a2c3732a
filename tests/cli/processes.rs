//! Signals, pipes, full disks and links.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::common::*;

fn signal(child: &Child, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).assert().success();
}

/// Runs with files limited to this many blocks of 512 bytes, as on a disk that fills up.
fn with_small_disk(folder: &Folder, blocks: u32, arguments: &str) -> assert_cmd::assert::Assert {
    let script = format!("ulimit -f {blocks}; exec \"$0\" {arguments}");
    Command::new("sh").args(["-c", &script, BINARY]).current_dir(folder.path("")).assert()
}

#[test]
fn a_count_killed_at_random_moments_resumes_to_the_same_table() {
    let (folder, mut random) = (Folder::new(), ChaCha8Rng::seed_from_u64(36));
    let (command, mut recorded) = ("-b 6x7 --checkpoint file -j 2", String::new());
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
    assert_eq!(folder.stdout(command), output("-b 6x7"));
}

#[test]
fn a_full_disk_loses_no_record_and_no_old_file() {
    let folder = Folder::new();
    folder.stdout("-b 5x6 --checkpoint whole");
    let blocks = folder.read("whole").len() as u32 / 512;
    for blocks in [3, blocks - 20] {
        with_small_disk(&folder, blocks, "-b 5x6 --checkpoint file")
            .code(2)
            .stderr(contains("error: file"));
    }
    folder
        .run("-b 5x6 --checkpoint file")
        .success()
        .stdout(output("-b 5x6"))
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
        let mut command =
            folder.command(&format!("{command} -b 8 -j 1 --progress always -o old.txt"));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.next().unwrap().contains("tours"));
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
