//! Applies a finding's fix to the profile.

use super::Model;
use crate::check::{Edit, Finding, Subject};
use crate::profile::Setting;

impl Model {
    /// The selected variable's first finding that has a fix to apply.
    pub fn fixable(&self) -> Option<&Finding> {
        self.findings_of(&self.browser.selected()?.name).find(|it| it.fix.edit.is_some())
    }

    /// The shell is not ours to change, so a fault of its own is mended by the profile above it.
    pub fn fix(&mut self, finding: &Finding, subject: Subject) {
        let (name, advice) = (finding.variable.as_str(), &finding.fix.advice);
        let Some(edit) = &finding.fix.edit else {
            return self.say(format!("This one takes your judgement: {advice}"));
        };
        let in_shell = subject == Subject::Environment;
        let launch =
            if in_shell { self.surroundings.shell.clone() } else { self.profile().launch() };
        // Only to drop it from the profile would let the shell's value through.
        let gone = self.surroundings.shell.text(name).map(|_| Setting::Unset);
        self.edit(name, |profile| match edit {
            Edit::Write(text) => profile.put(name, Some(Setting::exporting(name, text))),
            Edit::Add { name, text } => profile.put(name, Some(Setting::exporting(name, text))),
            Edit::Remove => profile.put(name, gone),
            Edit::Rename(to) => {
                let meant =
                    |text: &str| Setting::typed(to, text).unwrap_or(Setting::Raw(text.into()));
                profile.put(name, gone);
                if let Some(text) = launch.text(name) {
                    profile.put(to, Some(meant(text)));
                }
            }
        });
        self.say(match in_shell {
            true => format!("Fixed in the profile, which overrides the shell: {advice}"),
            false => format!("Fixed: {advice}"),
        });
    }
}
