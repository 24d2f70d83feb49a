//! Names that a target would not pass on. A shell keeps some for itself: assigning one fails, changes
//! nothing, or evaluates the value as arithmetic, which runs any `$(command)` inside it.

use std::collections::HashMap;

use super::Entry;

#[derive(Debug)]
pub enum Names {
    Any,
    /// Any but these. A final `*` stands for the rest of a name.
    Except(&'static [Reserved]),
    /// Names that differ only in letter case are one name.
    IgnoringCase,
}

#[derive(Debug)]
pub struct Reserved {
    owner: &'static str,
    names: &'static str,
}

pub const BASH: Reserved = Reserved {
    owner: "bash",
    names: "_ BASHOPTS BASHPID BASH_ALIASES BASH_ARGC BASH_ARGV BASH_CMDS BASH_COMMAND BASH_COMPAT \
        BASH_LINENO BASH_MONOSECONDS BASH_SOURCE BASH_SUBSHELL BASH_VERSINFO BASH_XTRACEFD DIRSTACK \
        EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GROUPS HISTCMD LINENO MAILCHECK OPTIND PIPESTATUS \
        PPID RANDOM SECONDS SHELLOPTS SRANDOM UID",
};

pub const ZSH: Reserved = Reserved {
    owner: "zsh",
    names: "ARGC ARGV0 BAUD COLUMNS DIRSTACKSIZE EGID ERRNO FUNCNEST GID HISTCHARS HISTSIZE IFS \
        KEYBOARD_HACK KEYTIMEOUT LINES LISTMAX LOGCHECK MODULE_PATH PERIOD REPORTMEMORY REPORTTIME \
        SAVEHIST SHLVL TMOUT TRY_BLOCK_* TTYIDLE USERNAME WATCH ZLE_* ZSH_EVAL_CONTEXT ZSH_SUBSHELL \
        aliases argv builtins cdpath commands dirstack dis_* fignore fpath funcfiletrace \
        funcsourcetrace funcstack functions functions_source functrace galiases histchars history \
        historywords jobdirs jobstates jobtexts keymaps mailpath manpath module_path modules \
        nameddirs options parameters patchars path pipestatus psvar reswords saliases signals status \
        termcap terminfo userdirs usergroups watch widgets zsh_*",
};

pub const FISH: Reserved = Reserved {
    owner: "fish",
    names: "_ FISH_VERSION PWD SHLVL __fish_* argv fish_* history hostname pipestatus status \
        status_generation umask version",
};

pub const LMOD: Reserved =
    Reserved { owner: "Lmod", names: "LOADEDMODULES MODULEPATH _LMFILES_ _ModuleTable* __LMOD_*" };

impl Names {
    /// The first name that cannot be carried, and why.
    pub fn refused<'a>(&self, entries: &'a [Entry]) -> Option<(&'a str, String)> {
        let mut seen = HashMap::new();
        let mut why = |entry: &'a Entry| match self {
            Self::Any => None,
            Self::Except(lists) => {
                let list = lists.iter().find(|list| list.has(&entry.name))?;
                Some(format!("{} keeps that name for itself", list.owner))
            }
            Self::IgnoringCase => {
                let twin = seen.insert(entry.name.to_ascii_uppercase(), entry)?;
                (twin.text != entry.text)
                    .then(|| format!("on Windows it is the same variable as {}", twin.name))
            }
        };
        entries.iter().find_map(|entry| Some((entry.name.as_str(), why(entry)?)))
    }
}

impl Reserved {
    fn has(&self, name: &str) -> bool {
        self.names.split(' ').any(|own| match own.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == own,
        })
    }
}
