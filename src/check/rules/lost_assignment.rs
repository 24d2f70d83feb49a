//! A line that looks like an assignment, and by the rules of its file is none.

use super::prelude::*;

pub const RULE: Rule = Rule { name: "lost-assignment", reach: Reach::Launch, check };

fn check(scene: &Scene) -> Vec<Finding> {
    scene.mishaps(MishapKind::Lost, Severity::Warning)
}
