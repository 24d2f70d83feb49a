//! A value in a profile that its variable cannot hold.

use super::prelude::*;

pub const RULE: Rule = Rule { name: "unfit-value", reach: Reach::Launch, check };

fn check(scene: &Scene) -> Vec<Finding> {
    let mut findings = scene.mishaps(MishapKind::Unfit, Severity::Warning);
    // Where the exported text has a fault, the rule for that fault says more than this one could.
    findings
        .retain(|finding| scene.get(&finding.variable).is_none_or(|given| given.fault.is_none()));
    findings.extend(scene.mishaps(MishapKind::Unspellable, Severity::Error));
    findings
}
