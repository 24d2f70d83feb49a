//! A name that nothing reads, and that is a slip for a real one.

use super::prelude::*;
use crate::catalog::near_miss;

pub const RULE: Rule = Rule { name: "near-miss", reach: Reach::Launch, check };

fn check(scene: &Scene) -> Vec<Finding> {
    scene.each_name(|name| {
        let real = near_miss::of(name)?.name;
        let message = format!("ROCm does not read {name}; {real} was probably meant");
        Some(match scene.launch.state(real) {
            Some(state) if Some(state) == scene.launch.state(name) => Finding::new(
                Severity::Warning,
                name,
                message,
                Fix::remove(format!("remove it: {real} is set too")),
            ),
            Some(_) => Finding::new(
                Severity::Warning,
                name,
                message,
                Fix::advice(format!("move its value to {real}")),
            ),
            None => Finding::new(Severity::Warning, name, message, Fix::rename(real)),
        })
    })
}
