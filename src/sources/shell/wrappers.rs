//! Looks through the commands that only start another, such as `env` and `sudo`, for the program
//! and for what they do to its environment.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::field::Field;
use super::flow::Shell;
use super::setting::{Environment, Setting, Site, Value};
use super::{containers, schedulers};
use crate::sources::names::is_among;

/// Wrappers that leave the environment alone: the options that take a value, and how many
/// arguments come before the command.
const TRANSPARENT: [(&str, &str, usize); 11] = [
    ("exec", "-a", 0),
    ("nohup", "", 0),
    ("time", "-f -o --format --output", 0),
    ("nice", "-n --adjustment", 0),
    ("ionice", "-c -n", 0),
    ("setsid", "", 0),
    ("stdbuf", "-i -o -e", 0),
    ("numactl", "-C -N -m -p -i", 0),
    ("timeout", "-k -s --kill-after --signal", 1),
    ("taskset", "", 1),
    ("xargs", "-a -d -E -I -L -n -P -s", 0),
];

pub type Fields<'a, 't> = &'a [Field<'t>];

/// A program, and how its environment differs from the shell's.
#[derive(Default)]
pub struct Start<'a, 't> {
    pub program: Option<&'a Field<'t>>,
    /// The wrapper that names the launch, where the program's own name is not sure.
    pub launcher: Option<&'a Field<'t>>,
    pub changes: Vec<Change>,
    /// Whether it is given an `--env-file`.
    pub names_a_file: bool,
}

pub enum Change {
    Set(Rc<str>, Setting),
    /// Sets a variable, unless perhaps it is set already.
    Offer(Rc<str>, Setting),
    /// Lets nothing through but these.
    KeepOnly(BTreeSet<String>),
    /// May drop or change anything but these.
    DoubtAllBut(BTreeSet<String>),
}

/// Nothing if no program is started.
pub fn unwrap<'a, 't>(mut fields: Fields<'a, 't>, shell: &mut Shell<'t>) -> Option<Start<'a, 't>> {
    let mut start = Start::default();
    while let Some((first, rest)) = fields.split_first() {
        let (_, name) = first.as_path();
        let inner = match name {
            "env" => start.env(rest, shell),
            "sudo" => start.sudo(rest, shell),
            "docker" | "podman" | "nerdctl" => containers::run(&mut start, rest, shell),
            "srun" | "sbatch" => schedulers::slurm(&mut start, rest, shell),
            "mpirun" | "mpiexec" | "orterun" => schedulers::mpi(&mut start, rest, shell),
            _ => TRANSPARENT
                .iter()
                .find(|it| it.0 == name)
                .and_then(|&(_, valued, operands)| skip_options(rest, valued).get(operands..)),
        };
        // An option such as `command -v` is no program.
        start.program = Some(first).filter(|it| !it.text.starts_with('-'));
        let Some(inner) = inner else { break };
        if shell.is_run_as_a_command(name, inner.first()) || (inner.is_empty() && name == "exec") {
            return None;
        }
        if is_among(name, "docker podman nerdctl srun sbatch mpirun mpiexec orterun") {
            start.launcher.get_or_insert(first);
        }
        fields = inner;
    }
    start.program.is_some().then_some(start)
}

fn skip_options<'a, 't>(mut fields: Fields<'a, 't>, valued: &str) -> Fields<'a, 't> {
    while let Some((option, rest)) = fields.split_first().filter(|it| it.0.text.starts_with('-')) {
        fields = rest.get(usize::from(is_among(&option.text, valued))..).unwrap_or_default();
    }
    fields
}

/// The value of an option in any of its forms (`-e X`, `-eX`, `--env X`, `--env=X`), and what follows.
pub fn value_of<'a, 't>(
    fields: Fields<'a, 't>,
    short: &str,
    long: &str,
) -> Option<(Field<'t>, Fields<'a, 't>)> {
    let (option, rest) = fields.split_first()?;
    if option.is(short) || option.is(long) {
        return rest.split_first().map(|(value, rest)| (value.clone(), rest));
    }
    let is_long = option.text.strip_prefix(long).is_some_and(|rest| rest.starts_with('='));
    let length = if is_long { long.len() + 1 } else { short.len() };
    (is_long || (short.len() == 2 && option.text.starts_with(short)))
        .then(|| (option.after(length), rest))
}

impl<'a, 't> Start<'a, 't> {
    /// Takes a field as a setting, and says whether it has that form.
    pub fn set(&mut self, field: &Field<'t>, shell: &mut Shell<'t>) -> bool {
        let Some((name, setting)) = field.pair() else { return false };
        if shell.variables.is_ours(name) {
            self.changes.push(Change::Set(name.into(), setting));
        }
        true
    }

    fn env(&mut self, mut fields: Fields<'a, 't>, shell: &mut Shell<'t>) -> Option<Fields<'a, 't>> {
        while let Some((first, mut rest)) = fields.split_first() {
            if let Some((field, after)) = value_of(fields, "-u", "--unset") {
                rest = after;
                match field.known() {
                    Some(name) if shell.variables.is_ours(name) => {
                        let site = Site { span: field.span.clone(), value: None };
                        self.changes
                            .push(Change::Set(name.into(), Setting { value: Value::Unset, site }));
                    }
                    Some(_) => {}
                    None => self.changes.push(Change::DoubtAllBut(BTreeSet::new())),
                }
            } else if let Some((_, after)) = value_of(fields, "-C", "--chdir") {
                rest = after;
            } else if is_among(&first.text, "- -i --ignore-environment") {
                self.changes.push(Change::KeepOnly(BTreeSet::new()));
            } else if is_among(&first.text, "-- -0 -v") || self.set(first, shell) {
            } else if first.text.starts_with('-')
                || (first.is_open && first.text.is_empty() && !rest.is_empty())
            {
                // An unknown word may be more settings as well as the program.
                self.changes.push(Change::DoubtAllBut(BTreeSet::new()));
            } else {
                break;
            }
            fields = rest;
        }
        Some(fields)
    }

    /// Which variables sudo lets through is up to the machine's policy, unless it is told.
    fn sudo(&mut self, fields: Fields<'a, 't>, shell: &mut Shell<'t>) -> Option<Fields<'a, 't>> {
        let mut rest = skip_options(fields, "-u -g -h -p -C -D -R -T -U --user --group");
        let options =
            Vec::from_iter(fields[..fields.len() - rest.len()].iter().map(|it| it.text.as_str()));
        let keeps_all = |it: &&str| {
            *it == "--preserve-env"
                || (!it.starts_with("--") && it.starts_with('-') && it.contains('E'))
        };
        if !options.iter().any(keeps_all) {
            let lists = options.iter().filter_map(|it| it.strip_prefix("--preserve-env="));
            self.changes.push(Change::DoubtAllBut(
                lists.flat_map(|it| it.split(',')).map(String::from).collect(),
            ));
        }
        while let Some((_, after)) = rest.split_first().filter(|(first, _)| self.set(first, shell))
        {
            rest = after;
        }
        Some(rest)
    }

    pub fn has_own_settings(&self) -> bool {
        self.changes.iter().any(|change| match change {
            Change::Set(..) | Change::Offer(..) => true,
            Change::KeepOnly(names) | Change::DoubtAllBut(names) => !names.is_empty(),
        })
    }

    pub fn environment(&self, mut environment: Environment) -> Environment {
        for change in &self.changes {
            match change {
                Change::Set(name, setting) => _ = environment.insert(name.clone(), setting.clone()),
                Change::Offer(name, setting) => {
                    let differs =
                        |old: &Setting| old.value != setting.value && old.value != Value::Unset;
                    let is_contested = environment.get(name).is_some_and(differs);
                    environment.insert(
                        name.clone(),
                        if is_contested { setting.doubted() } else { setting.clone() },
                    );
                }
                Change::KeepOnly(names) => environment.retain(|name, _| names.contains(&**name)),
                Change::DoubtAllBut(names) => {
                    let doubted =
                        environment.iter_mut().filter(|(name, _)| !names.contains(&***name));
                    doubted.for_each(|(_, setting)| *setting = setting.doubted());
                }
            }
        }
        environment
    }

    /// The name of the program as it is written, which unlike its arguments is no secret.
    pub fn label(&self) -> String {
        let written = self.launcher.or(self.program).map(|it| it.source).unwrap_or_default();
        let name =
            written.rsplit('/').next().unwrap_or_default().trim_end().trim_matches(['"', '\'']);
        let is_plain =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte));
        if is_plain && (1..=32).contains(&name.len()) { name.into() } else { "command".into() }
    }
}
