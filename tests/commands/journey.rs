//! The main job, on the command line.

use crate::common::{Home, profile};

#[test]
fn what_is_meant_is_saved_by_name_and_exported_as_the_runtime_reads_it() {
    let home = Home::new();
    home.run("set trace AMD_LOG_LEVEL=Debug AMD_LOG_MASK=0x801").ok();
    assert!(home.read(&profile("trace")).contains(r#"AMD_LOG_MASK = ["api", "init"]"#));
    let exported = home.run("export trace").ok().stdout;
    assert_eq!(exported, "export AMD_LOG_LEVEL='4'\nexport AMD_LOG_MASK='2049'\n");
    home.run("run trace -- env").ok().prints("AMD_LOG_MASK=2049\n");
}
