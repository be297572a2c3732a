//! The examples of the README and the manual.

#[test]
fn every_console_block_shows_its_true_output() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md").run();
}

#[cfg(unix)]
#[test]
fn the_commands_shown_without_output_succeed() {
    use assert_cmd::assert::OutputAssertExt;

    use crate::common::*;

    /// Stands in for GNU parallel, which the tests must not need.
    const PARALLEL: &str = r#"parallel() {
        local words=(); while [ "$1" != ::: ]; do words+=("$1"); shift; done; shift
        for value; do "${words[@]//\{\}/$value}" || return; done
    }"#;
    let in_table = include_str!("../../README.md")
        .lines()
        .filter_map(|row| row.strip_suffix("` |")?.rsplit('`').next())
        .filter(|code| code.starts_with("destrier "));
    let in_blocks = include_str!("../../docs/long-counts.md")
        .lines()
        .filter(|line| line.starts_with("destrier ") || line.starts_with("parallel "));
    let commands: Vec<&str> = in_table.chain(in_blocks).collect();
    assert_eq!(commands.len(), 18);

    let folder = Folder::new();
    folder.stdout("solve -o grid.txt");
    folder.stdout("puzzle -o puzzle.txt");
    for command in commands {
        let quick = command.replace("6x100", "5x20");
        let script = format!("{PARALLEL}\ndestrier() {{ \"$0\" \"$@\"; }}\n{quick}");
        let mut bash = std::process::Command::new("bash");
        let run = bash.args(["-c", &script, BINARY]).current_dir(folder.path("")).assert();
        assert!(command.contains(" -o ") || !stdout(&run).is_empty(), "{command}");
        run.success();
    }
}
