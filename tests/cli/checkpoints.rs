//! Checkpoints, shards and `merge`.

use std::fs::{self, File};

use predicates::str::contains;

use crate::common::*;

/// Files that earlier releases wrote, never to be regenerated, and their questions.
const SAMPLES: [(&str, &str); 4] = [
    ("v1-closed", "-b 3x10 --kind closed"),
    ("v1-played", "-b 5x5 --holes e5,b5 --played c1,a2 --end e1 --kind open"),
    ("v1-starts", "-b 4x5 -s a1,b1"),
    ("v2-piece", "-b 3x3 --piece wazir --wrap cols --kind closed"),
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
        assert_eq!(folder.stdout("merge file"), output(flags));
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
fn shards_merge_to_what_count_prints() {
    for flags in [
        "-b 5x6",
        "-b 5x6 --kind closed",
        "-b 5x6 --kind closed --by ends",
        "-b 1",
        "-b 4",
        "--played a1,b3",
        "-b 4x4 --piece king --wrap cols",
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
    folder.stdout("-b 3x10 --kind closed --checkpoint closed");
    folder.write("short", folder.read("3").trim_end());
    for (files, cause) in [
        ("1 3", "shard 2/3 is missing"),
        ("2", "shards 1, 3 of 3 are missing"),
        ("1 2 short", "shard 3/3 in short is unfinished"),
        ("1 2 3 2", "2 holds shard 2/3, as 2 does"),
        ("1 2 open", "open has another plan than 1"),
        ("closed --by ends", "give that flag to each shard"),
    ] {
        folder.run(&format!("merge {files}")).code(2).stdout("").stderr(contains(cause));
    }
}

#[test]
fn a_file_cut_anywhere_resumes() {
    let (folder, table) = (Folder::new(), output("-b 3x4"));
    folder.stdout("-b 3x4 -j 1 --checkpoint whole");
    let whole = folder.read("whole");
    for cut in (0..whole.len()).step_by(7) {
        folder.write("file", &whole[..cut]);
        assert_eq!(folder.stdout("-b 3x4 --checkpoint file"), table, "{cut}");
        assert_eq!(folder.stdout("merge file"), table, "{cut}");
    }
}

#[test]
fn a_file_changed_anywhere_is_refused_and_left_alone() {
    let folder = Folder::new();
    folder.stdout("-b 3x4 --checkpoint whole");
    let whole = folder.read("whole");
    let doubled = format!("{whole}{}\n", whole.lines().last().unwrap());
    let flipped = (0..whole.len()).step_by(5).map(|place| {
        let mut bytes = whole.clone().into_bytes();
        bytes[place] ^= 1;
        bytes
    });
    for bytes in flipped.chain([doubled.into_bytes(), format!("{whole}notes").into_bytes()]) {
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
    refused("-b 3x10 --kind closed --by ends", "not by ends");
    let holder = File::open(folder.path("file")).unwrap();
    holder.lock().unwrap();
    refused("-b 3x10 --kind closed", "file is in use");
    drop(holder);
    assert_eq!(folder.read("file"), before);
    folder.write("file", before.replace('\n', "\r\n"));
    refused("-b 3x10 --kind closed", "changed to CRLF");
    folder.write("file", "destrier checkpoint 3\n");
    refused("-b 5", "use a later destrier");
}
