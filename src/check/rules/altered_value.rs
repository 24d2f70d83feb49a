//! The rules of a file change a value into something that was not meant.

use super::prelude::*;

pub const RULE: Rule = Rule { name: "altered-value", reach: Reach::Launch, check };

fn check(scene: &Scene) -> Vec<Finding> {
    scene.mishaps(MishapKind::Altered, Severity::Warning)
}
