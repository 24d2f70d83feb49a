//! Whatever befalls a save, the profile is the old one or the new one.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::common::{Home, Ran, profile};

/// Runs our binary so that permissions bind it, even as root.
#[allow(unsafe_code)]
fn unprivileged(command: &mut Command) -> Ran {
    const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
    // SAFETY: one system call. It fails for other users, who have nothing to give up.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
            Ok(())
        })
    };
    Ran::of(command)
}

fn set_mode(home: &Home, name: &str, mode: u32) {
    fs::set_permissions(home.path(name), Permissions::from_mode(mode)).unwrap();
}

fn files_in(home: &Home, folder: &str) -> usize {
    fs::read_dir(home.path(folder)).unwrap().count()
}

#[test]
fn racing_sets_all_land() {
    let home = Home::new();
    let start = |number| {
        home.command(&["set", "p", &format!("V{number}=1")]).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut racer in Vec::from_iter((0..32).map(start)) {
        assert!(racer.wait().unwrap().success());
    }
    assert_eq!(home.run("export p").ok().stdout.lines().count(), 32);
}

#[test]
fn a_kill_during_a_save_leaves_the_old_file_or_the_new() {
    let home = Home::new();
    let old = format!("# {}\n[env]\nHSA_XNACK = false\n", "long ".repeat(100_000));
    let new = old.replace("false", "true");
    let mut cut_short = 0;
    for round in 0..20 {
        let (folder, name) = (round.to_string(), format!("{round}/p.toml"));
        let path = home.write(&name, &old);
        let mut command = home.command(&["set", &name, "HSA_XNACK=on"]);
        let mut saver = command.stderr(Stdio::null()).spawn().unwrap();
        // Strike at the first sign of writing, wherever that is.
        let untouched = || path.metadata().unwrap().len() == old.len() as u64;
        while files_in(&home, &folder) == 1 && untouched() && saver.try_wait().unwrap().is_none() {}
        saver.kill().unwrap();
        cut_short += usize::from(!saver.wait().unwrap().success());
        assert!([&old, &new].contains(&&home.read(&name)), "round {round}");
        home.run(&format!("set {name} HSA_XNACK=on")).ok();
    }
    assert!(cut_short > 0, "no kill was in time");
}

#[test]
fn a_write_that_runs_out_of_room_keeps_the_old_file_and_leaves_no_litter() {
    let home = Home::new();
    fs::create_dir(home.path("work")).unwrap();
    home.run("export A=1 -o work/env.sh").ok();
    home.run("set work/p.toml A=1").ok();
    let state = || ["work/p.toml", "work/env.sh"].map(|name| home.read(name));
    let (before, long) = (state(), "x".repeat(2000));
    for command in ["set work/p.toml", "export -o work/env.sh"] {
        let script = format!("ulimit -f 1; exec rocm-envtui {command} A={long}");
        Ran::of(home.program("sh").args(["-c", &script])).exits(2).says("File too large");
    }
    assert_eq!((state(), files_in(&home, "work")), (before, 2));
}

#[test]
fn a_read_only_folder_refuses_changes_and_allows_every_reading() {
    let home = Home::new();
    home.run("set p A=1").ok();
    let (before, folder) = (home.read(&profile("p")), ".config/rocm-envtui/profiles");
    let run = |line: &str| unprivileged(&mut home.command(&Vec::from_iter(line.split(' '))));
    set_mode(&home, folder, 0o555);
    for change in ["set p A=2", "set new A=1", "profile rename p q", "profile delete p"] {
        run(change).exits(2).says(folder).says("change its permissions");
    }
    for reading in ["export p", "run p -- true", "profile show p", "profile list"] {
        run(reading).ok();
    }
    set_mode(&home, folder, 0o755);
    assert_eq!((home.read(&profile("p")), files_in(&home, folder)), (before, 1));
}

#[test]
fn a_missing_home_stops_only_saving() {
    let home = Home::new();
    fs::create_dir(home.path("homes")).unwrap();
    set_mode(&home, "homes", 0o555);
    let run = |line: &[&str]| unprivileged(home.command(line).env("HOME", home.path("homes/me")));
    run(&["set", "p", "A=1"]).exits(2).says("cannot create").says("homes/me");
    run(&["run", "memory-fault", "--", "true"]).ok();
    run(&["profile", "list"]).ok().prints("memory-fault");
}

#[test]
fn reading_creates_nothing() {
    let home = Home::new();
    let before = files_in(&home, "");
    for reading in ["list", "profile list", "export hang", "run hang -- true", "profile path p"] {
        home.run(reading).ok();
    }
    assert_eq!(files_in(&home, ""), before);
}

#[test]
fn a_symlinked_profile_stays_a_symlink_and_keeps_its_mode() {
    let home = Home::new();
    home.run("set other A=1").ok();
    let target = home.write("dotfiles/p.toml", "");
    set_mode(&home, "dotfiles/p.toml", 0o600);
    symlink(&target, home.path(&profile("p"))).unwrap();
    home.run("set p HSA_XNACK=on").ok();
    assert!(home.path(&profile("p")).is_symlink());
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    home.run("profile delete p").ok();
    assert!(home.read("dotfiles/p.toml").contains("HSA_XNACK = true"));
}
