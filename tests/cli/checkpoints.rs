//! Checkpoints, shards and `merge`.

use std::fs::{self, File};

use predicates::str::contains;

use crate::common::*;

/// Files that earlier releases wrote, never to be regenerated, and their questions.
const SAMPLES: [(&str, &str); 10] = [
    ("v1-closed", "-b 3x10 --kind closed"),
    ("v1-played", "-b 5x5 --holes e5,b5 --played c1,a2 --end e1 --kind open"),
    ("v1-starts", "-b 4x5 -s a1,b1"),
    ("v2-piece", "-b 3x3 --piece wazir --wrap cols --kind closed"),
    ("v2-closed", "-b 3x60 --kind closed"),
    ("v2-board", "-b 4x20 --holes a1,b1 --by board"),
    ("v2-starts", "-b 3x30 -s a1,b2 --piece king"),
    ("v2-ends", "-b 3x4 -s a1,a3 --by ends --engine sweep"),
    ("v3-closed", "-b 6x8 --kind closed"),
    ("v3-board", "-b 6x7 --by board"),
];

#[test]
fn every_sample_of_the_format_resumes_to_the_right_counts() {
    for (name, flags) in SAMPLES {
        let (folder, sample) =
            (Folder::new(), fs::read_to_string(format!("tests/data/{name}.ckpt")).unwrap());
        folder.write("file", &sample);
        folder
            .run(&format!("{flags} --checkpoint file"))
            .success()
            .stdout(output(flags))
            .stderr(contains("resuming"));
        assert!(folder.read("file").starts_with(&sample) && folder.read("file") != sample);
        let by = if flags.contains("ends") { "--by ends" } else { "" };
        assert_eq!(folder.stdout(&format!("merge file {by}")), output(flags));
    }
}

#[test]
fn a_resumed_count_follows_the_plan_in_its_file() {
    let header = "destrier checkpoint 1\nboard 3x10\nkind closed\npivoted\n\
                  pair j1-h2 a3>c2 a3>b1\ntask 1 1\nshard 1/1\n";
    let folder = Folder::new();
    folder.write("file", format!("{header}sealed {:08x}\n", crc32fast::hash(header.as_bytes())));
    assert_eq!(
        folder.stdout("-b 3x10 --kind closed --checkpoint file"),
        output("-b 3x10 --kind closed")
    );
    assert!(folder.read("file").lines().last().unwrap().starts_with("done 1 16 "));
}

#[test]
fn a_dry_run_of_tasks_that_name_links_does_not_deny_their_search() {
    let folder = Folder::new();
    folder.write("file", include_str!("../data/v1-closed.ckpt"));
    let forecast = folder.stdout("-b 3x10 --kind closed --checkpoint file --dry-run");
    assert!(forecast.contains("the search by links"), "{forecast}");
}

#[test]
fn shards_merge_to_what_count_prints() {
    for flags in [
        "-b 5x6",
        "-b 5x6 --kind closed",
        "-b 5x6 --kind closed --by ends",
        "-b 1",
        "-b 4",
        "--played a1,b3",
        "-b 4x4 --piece king --wrap cols",
        "-b 5x6 --engine sweep",
        "-b 3x100 --by board",
        "-b 9 --kind closed",
    ] {
        let folder = Folder::new();
        for (shard, threads) in [(1, 1), (2, 4), (3, 2)] {
            assert_eq!(
                folder.stdout(&format!(
                    "{flags} --shard {shard}/3 --checkpoint {shard} -j {threads}"
                )),
                ""
            );
        }
        let by = if flags.contains("ends") { "--by ends" } else { "" };
        assert_eq!(folder.stdout(&format!("merge 3 1 2 {by}")), output(flags), "{flags}");
    }
}

#[test]
fn merge_names_what_is_missing_unfinished_doubled_or_foreign() {
    let folder = Folder::new();
    for shard in 1..=3 {
        folder.stdout(&format!("-b 5 --shard {shard}/3 --checkpoint {shard}"));
    }
    folder.stdout("-b 5 --kind open --shard 3/3 --checkpoint open");
    folder.stdout("-b 5 --by ends --shard 3/3 --checkpoint ends");
    folder.write("short", folder.read("2").trim_end());
    for (files, cause) in [
        ("1 3", "shard 2/3 is missing"),
        ("2", "shards 1, 3 of 3 are missing"),
        ("1 short 3", "shard 2/3 in short is unfinished"),
        ("1 2 3 2", "2 holds shard 2/3, as 2 does"),
        ("1 2 open", "open has another plan than 1"),
        ("1 2 ends", "ends has another plan than 1"),
    ] {
        folder.run(&format!("merge {files}")).code(2).stdout("").stderr(contains(cause));
    }
}

#[test]
fn merge_counts_the_rows_that_the_shards_lack_and_says_so() {
    for (made, wanted) in [
        ("--kind closed", "ends"),
        ("--engine sweep", "ends"),
        ("--engine sweep --by board", "start"),
    ] {
        let (folder, question) =
            (Folder::new(), format!("-b 3x10 {}", made.trim_end_matches("--by board")));
        folder.stdout(&format!("-b 3x10 {made} --checkpoint file"));
        folder
            .run(&format!("merge file --by {wanted}"))
            .success()
            .stdout(output(&format!("{question} --by {wanted}")))
            .stderr(contains(format!("do not hold the tours by {wanted}")));
        if made.contains("sweep") {
            let finer = format!("-b 3x10 --by {wanted}");
            let again = folder.run(&format!("{finer} --checkpoint file")).success();
            again.stdout(output(&finer)).stderr(contains("has coarser rows"));
        }
    }
}

/// The file with `change` made to the number of its last record, and a checksum to match.
fn with_last_number(file: &str, change: impl Fn(u64) -> u64) -> String {
    let words = Vec::from_iter(file.lines().last().unwrap().split(' '));
    let record = format!("done {} {}", words[1], change(words[2].parse().unwrap()));
    let checksum =
        crc32fast::hash(format!("{}{record}", &file[..file.find("sealed").unwrap()]).as_bytes());
    format!("{record} {checksum:08x}\n")
}

#[test]
fn a_wrong_residue_is_caught_by_the_spare() {
    let (folder, command) = (Folder::new(), "-b 3x60 --kind closed --checkpoint file");
    folder.stdout(command);
    let file = folder.read("file");
    let others = &file[..file.rfind("done").unwrap()];
    folder.write("file", format!("{others}{}", with_last_number(&file, |residue| residue ^ 1)));
    for command in [command, "merge file"] {
        folder.run(command).code(2).stdout("").stderr(contains("passes of the count disagree"));
    }
}

#[test]
fn two_runs_on_one_file_do_no_harm_unless_they_disagree() {
    for flags in ["-b 3x10 --kind closed", "-b 3x60 --kind closed"] {
        let (folder, command) = (Folder::new(), format!("{flags} --checkpoint file"));
        let table = folder.stdout(&command);
        let file = folder.read("file");
        let records = &file[file.find("done").unwrap()..];
        for twice in [format!("{file}{records}"), format!("{file}{file}")] {
            folder.write("file", twice);
            assert_eq!([&folder.stdout(&command), &folder.stdout("merge file")], [&table; 2]);
        }
        folder.write("file", format!("{file}{}", with_last_number(&file, |number| number ^ 1)));
        folder.run("merge file").code(2).stderr(contains("is not a sound record"));
    }
}

#[test]
fn a_long_count_of_a_small_board_sweeps_in_shards_and_in_little_memory() {
    let folder = Folder::new();
    for flags in ["", "--shard 1/4", "--memory 64M -j 1"] {
        let plan =
            folder.stdout(&format!("-b 7x8 --kind closed --checkpoint file --dry-run {flags}"));
        assert!(plan.starts_with("engine  sweep"), "{flags}: {plan}");
    }
    assert_eq!(folder.files(), 0);
}

#[test]
fn a_file_cut_anywhere_resumes() {
    for flags in ["-b 3x4", "-b 3x4 --engine sweep"] {
        let (folder, table) = (Folder::new(), output(flags));
        folder.stdout(&format!("{flags} -j 1 --checkpoint whole"));
        let whole = folder.read("whole");
        for cut in (0..whole.len()).step_by(7) {
            folder.write("file", &whole[..cut]);
            assert_eq!(folder.stdout(&format!("{flags} --checkpoint file")), table, "{cut}");
            assert_eq!(folder.stdout("merge file"), table, "{cut}");
        }
    }
}

#[test]
fn a_file_changed_anywhere_is_refused_and_left_alone() {
    let folder = Folder::new();
    folder.stdout("-b 3x4 --checkpoint whole");
    let whole = folder.read("whole");
    let flipped = (0..whole.len()).step_by(5).map(|place| {
        let mut bytes = whole.clone().into_bytes();
        bytes[place] ^= 1;
        bytes
    });
    for bytes in flipped.chain([format!("{whole}notes").into_bytes()]) {
        folder.write("file", &bytes);
        folder.run("-b 3x4 --checkpoint file").code(2).stderr(contains("error: file "));
        assert_eq!(fs::read(folder.path("file")).unwrap(), bytes);
    }
}

#[test]
fn a_file_of_another_question_or_in_use_is_refused_and_left_alone() {
    let folder = Folder::new();
    folder.stdout("-b 3x10 --kind closed --checkpoint file");
    let before = folder.read("file");
    let refused = |flags: &str, cause: &str| {
        folder.run(&format!("{flags} --checkpoint file")).code(2).stderr(contains(cause));
    };
    refused("-b 3x10", "another question (board 3x10, kind closed)");
    refused("-b 3x10 --kind closed --shard 1/2", "holds shard 1/1");
    folder.stdout("-b 5 --shard 1/2 --checkpoint half");
    let finer = folder.run("-b 5 --by ends --shard 1/2 --checkpoint half");
    finer.code(2).stderr(contains("not by ends"));
    let holder = File::open(folder.path("file")).unwrap();
    holder.lock().unwrap();
    refused("-b 3x10 --kind closed", "file is in use");
    drop(holder);
    assert_eq!(folder.read("file"), before);
    folder.write("file", before.replace('\n', "\r\n"));
    refused("-b 3x10 --kind closed", "changed to CRLF");
    folder.write("file", "destrier checkpoint 4\n");
    refused("-b 5", "use a later destrier");
}
