//! Measures the release build beside its peers, taking turns in one run, and prints the ratios.
//! `docs/performance.md` has the method and the figures.

mod session;
mod workloads;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use session::Session;
use workloads::Workloads;

const OURS: &str = env!("CARGO_BIN_EXE_rocm-envtui");

const LAUNCHES: usize = 15;
const CURSOR_KEYS: usize = 30;
const QUERIES: [&str; 3] = ["log mask", "visible", "sdma"];
const IDLE: Duration = Duration::from_secs(5);

/// Milliseconds or MiB: ours, and the peer's.
#[derive(Default)]
struct Samples([Vec<f64>; 2]);

fn main() -> Result<()> {
    let work = Workloads::write(OURS)?;
    println!("| Work | Ours | Peer | Ratio | Goal |\n|---|---|---|---|---|");
    interactive(&work)?;
    commands(&work)?;
    let mut idle = tui(&work)?;
    let (ticks, bytes) = idle.idle(IDLE)?;
    println!("\nIdle for {IDLE:?}: {ticks} ticks of CPU, {bytes} bytes of output.");
    Ok(())
}

fn tui(work: &Workloads) -> Result<Session> {
    Session::start(work, &[OURS], "q quit")
}

fn interactive(work: &Workloads) -> Result<()> {
    let [mut start, mut cursor, mut search, mut memory] =
        std::array::from_fn(|_| Samples::default());
    let counted = format!("{0}/{0}", work.variables);
    for _ in 0..LAUNCHES {
        start.0[0].push(tui(work)?.first_frame);
        start.0[1]
            .push(Session::start(work, &["kconfig-mconf", "Kconfig"], "< Exit >")?.first_frame);
        for side in 0..2 {
            let mut session = match side {
                0 => tui(work)?,
                _ => {
                    Session::start(work, &["sh", "-c", "exec fzf --reverse <variables"], &counted)?
                }
            };
            for _ in 0..CURSOR_KEYS {
                cursor.0[side].push(session.press("\x1b[B")?);
            }
            if side == 0 {
                session.press("/")?;
            }
            for query in QUERIES {
                // A space changes no result, and may draw nothing.
                for word in query.split_inclusive(' ') {
                    for letter in word.trim_end().chars() {
                        search.0[side].push(session.press(&letter.to_string())?);
                    }
                    session.send(&word[word.trim_end().len()..])?;
                }
                session.press("\x15")?;
            }
            memory.0[side].push(session.peak_memory()?);
        }
    }
    start.report("Start to first frame", "menuconfig", "ms", 1.0);
    cursor.report("Cursor key to redraw", "fzf", "ms", 1.5);
    search.report("Search key to redraw", "fzf", "ms", 0.5);
    memory.report("Peak memory while typing", "fzf", "MiB", 1.0);
    Ok(())
}

fn commands(work: &Workloads) -> Result<()> {
    let command = |words: &[&str]| work.command(words);
    let check = |script| command(&[OURS, "check", script]);
    let list = |config| {
        let mut list = command(&[OURS, "profile", "list"]);
        list.env("XDG_CONFIG_HOME", work.path(config));
        list
    };
    race(1001, [command(&[OURS, "run", "trace", "--", "true"]), command(&["env", "A=1", "true"])])?
        .report("`run PROFILE -- true`", "`env A=1 true`", "ms", 1.5);
    race(11, [check("1000.sh"), command(&["shellcheck", "1000.sh"])])?.report(
        "`check` on 1,000 lines",
        "shellcheck",
        "ms",
        0.1,
    );
    race(31, [check("10000.sh"), check("1000.sh")])?.report(
        "`check` on 10,000 lines",
        "on 1,000",
        "ms",
        13.0,
    );
    race(31, [list("2000"), list("200")])?.report(
        "`profile list` on 2,000 profiles",
        "on 200",
        "ms",
        13.0,
    );
    Ok(())
}

/// Runs two commands in turns.
fn race(rounds: usize, mut commands: [Command; 2]) -> Result<Samples> {
    let mut samples = Samples::default();
    for _ in 0..rounds {
        for (command, samples) in commands.iter_mut().zip(&mut samples.0) {
            let start = Instant::now();
            let status = command.stdout(Stdio::null()).status();
            samples.push(milliseconds(start.elapsed()));
            let status = status.with_context(|| format!("cannot run {command:?}"))?;
            // A linter exits 1 on a finding. Anything else would time a failure.
            ensure!(matches!(status.code(), Some(0 | 1)), "{command:?}: {status}");
        }
    }
    Ok(samples)
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

impl Samples {
    fn report(self, work: &str, peer: &str, unit: &str, goal: f64) {
        let [ours, theirs] = self.0.map(|mut samples| {
            samples.sort_by(f64::total_cmp);
            samples[samples.len() / 2]
        });
        let (ratio, missed) = (ours / theirs, if ours / theirs > goal { ", missed" } else { "" });
        println!(
            "| {work} | {ours:.2} {unit} | {theirs:.2} {unit}, {peer} | **{ratio:.2}** | {goal}{missed} |"
        );
    }
}
