//! The real binary, as users and their scripts run it. These tests need no other program but `sh`.

#![allow(clippy::unwrap_used, clippy::panic)]

#[path = "../common/mod.rs"]
mod common;

mod journey;
