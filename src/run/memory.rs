//! How much memory a search may take.

use std::fs;
use std::path::Path;

/// The cache where the system does not say what is free.
const FALLBACK: u64 = 2 << 30;

/// Left free for the rest of the process.
const SPARE: u64 = 16 << 20;

/// The bytes that a search's tables may grow to: what was `asked`, or three quarters of what is free. It
/// is never all that is free, since that gets the process killed.
pub(crate) fn cache_size(asked: Option<u64>) -> usize {
    let free = free(&|path: &Path| fs::read_to_string(path).ok());
    let bytes = match (asked, free.map(|free| free.saturating_sub(SPARE))) {
        (Some(asked), Some(free)) => asked.min(free / 10 * 9),
        (None, Some(free)) => free / 4 * 3,
        (asked, None) => asked.unwrap_or(FALLBACK),
    };
    usize::try_from(bytes).unwrap_or(usize::MAX / 4)
}

type Files<'a> = dyn Fn(&Path) -> Option<String> + 'a;

/// The least room left by the machine, the control groups and `ulimit -v` and `-d`, on Linux.
fn free(read: &Files) -> Option<u64> {
    let number = |file: &str, label: &str| number_after(&read(Path::new(file))?, label);
    let machine = number("/proc/meminfo", "MemAvailable:").map(|kib| kib << 10);
    let under = |(limit, taken): (&str, &str)| {
        let taken = number("/proc/self/status", taken).unwrap_or(0) << 10;
        Some(number("/proc/self/limits", limit)?.saturating_sub(taken))
    };
    let limits = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];
    let groups = read(Path::new("/proc/self/cgroup")).unwrap_or_default();
    let groups = groups.lines().filter_map(|line| free_in_group(read, line));
    groups.chain(machine).chain(limits.into_iter().filter_map(under)).min()
}

/// The room in the group that a line of `/proc/self/cgroup` names, and in those around it.
fn free_in_group(read: &Files, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
    // Past `memory.high` a process is not killed, but all but stopped. Shared memory is listed with
    // the files, though without swap it cannot be dropped as they can.
    let (root, limits, in_use): (&str, &[&str], [&str; 2]) = match controllers {
        "" => ("/sys/fs/cgroup", &["memory.max", "memory.high"], ["anon ", "shmem "]),
        "memory" => {
            ("/sys/fs/cgroup/memory", &["memory.limit_in_bytes"], ["total_rss ", "total_shmem "])
        }
        _ => return None,
    };
    let room = |group: &Path| {
        let number = |file: &str, label: &str| {
            number_after(&read(&Path::new(root).join(group).join(file))?, label)
        };
        let limit = limits.iter().filter_map(|file| number(file, "")).min()?;
        let used = in_use.iter().filter_map(|label| number("memory.stat", label));
        Some(used.fold(limit, u64::saturating_sub))
    };
    Path::new(group).ancestors().filter_map(room).min()
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free_with(files: &[(&str, &str)]) -> Option<u64> {
        free(&|path: &Path| files.iter().find(|f| Path::new(f.0) == path).map(|f| f.1.to_owned()))
    }

    const MACHINE: (&str, &str) = ("/proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");

    #[test]
    fn the_tightest_enclosing_group_limits_memory() {
        let files = [
            MACHINE,
            ("/proc/self/cgroup", "0::/job/step\n"),
            ("/sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("/sys/fs/cgroup/job/memory.max", "5000\n"),
            ("/sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\n"),
        ];
        assert_eq!(free_with(&files), Some(4000));
    }

    #[test]
    fn a_soft_limit_and_shared_memory_leave_less_room() {
        let files = [
            MACHINE,
            ("/proc/self/cgroup", "0::/job\n"),
            ("/sys/fs/cgroup/job/memory.high", "4000\n"),
            ("/sys/fs/cgroup/job/memory.stat", "anon 1000\nshmem_thp 9\nshmem 500\n"),
            ("/sys/fs/cgroup/job/memory.max", "3000\n"),
        ];
        assert_eq!([free_with(&files[..4]), free_with(&files)], [Some(2500), Some(1500)]);
        let older = [
            ("/proc/self/cgroup", "4:memory:/\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
            ("/sys/fs/cgroup/memory/memory.stat", "total_rss 1000\ntotal_shmem 2000\n"),
        ];
        assert_eq!(free_with(&older), Some(4000));
    }

    #[test]
    fn older_groups_and_the_limits_of_the_process_count_too() {
        let group = ("/proc/self/cgroup", "5:cpu:/a\n4:memory:/docker/b\n");
        let limit = ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
        assert_eq!(free_with(&[MACHINE, group, limit]), Some(7000));
        let addresses = ("/proc/self/limits", "Max address space   4096   unlimited  bytes\n");
        let status = ("/proc/self/status", "VmSize:\t1 kB\n");
        assert_eq!(free_with(&[MACHINE, addresses, status]), Some(3072));
        let data = ("/proc/self/limits", "Max data size   4096   unlimited  bytes\n");
        let status = ("/proc/self/status", "VmSize:\t9 kB\nVmData:\t3 kB\n");
        assert_eq!(free_with(&[MACHINE, data, status]), Some(1024));
        assert_eq!([free_with(&[MACHINE]), free_with(&[])], [Some(8_192_000), None]);
    }
}
