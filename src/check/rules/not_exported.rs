//! A script assigns a variable, and no program receives it.

use super::prelude::*;

pub const RULE: Rule = Rule { name: "not-exported", reach: Reach::Launch, check };

fn check(scene: &Scene) -> Vec<Finding> {
    scene.mishaps(MishapKind::NotExported, Severity::Warning)
}
