//! What can be learned about this machine with no ROCm library and no root.

pub mod topology;
pub mod visibility;
