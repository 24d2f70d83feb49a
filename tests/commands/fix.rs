//! `check --fix`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::common::{Home, Ran};

#[track_caller]
fn fixes(name: &str, before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Ran {
    let home = Home::new();
    let path = home.write(name, before);
    let ran = home.run(&format!("--rocm 6.3 check --fix {name}"));
    assert_eq!(
        fs::read(path).unwrap().escape_ascii().to_string(),
        after.as_ref().escape_ascii().to_string(),
        "{ran:#?}"
    );
    ran
}

#[test]
fn a_value_is_written_as_its_kind_of_file_needs() {
    for (name, before, after) in [
        (
            "a.sh",
            "export HSA_XNACK='true' HSA_ENABLE_SDMA=off # c\n",
            "export HSA_XNACK='1' HSA_ENABLE_SDMA=0 # c\n",
        ),
        ("a.sh", "docker run -e HSA_XNACK=true x\n", "docker run -e HSA_XNACK=1 x\n"),
        ("a.env", "HSA_XNACK=\"1\"\n", "HSA_XNACK=1\n"),
        (".env", "HSA_XNACK=\"true\" # c\n", "HSA_XNACK=\"1\" # c\n"),
        (
            "Dockerfile",
            "FROM x\nENV HSA_OVERRIDE_GFX_VERSION gfx90a\n",
            "FROM x\nENV HSA_OVERRIDE_GFX_VERSION 9.0.10\n",
        ),
        (
            "a.yaml",
            "environment:\n  HSA_XNACK: true # c\n",
            "environment:\n  HSA_XNACK: \"1\" # c\n",
        ),
        (
            "a.yaml",
            "environment:\n- HSA_XNACK=\"1\"\n- 'HSA_ENABLE_SDMA=no'\n",
            "environment:\n- HSA_XNACK=1\n- 'HSA_ENABLE_SDMA=0'\n",
        ),
        (
            "a.yaml",
            "env:\n- {name: HSA_XNACK, value: true}\n- {name: HSA_ENABLE_SDMA, value: 0}\n",
            "env:\n- {name: HSA_XNACK, value: \"1\"}\n- {name: HSA_ENABLE_SDMA, value: \"0\"}\n",
        ),
        (
            "a.conf",
            "[Service]\nEnvironment='HSA_XNACK=\"1\"' HSA_ENABLE_SDMA=\"no\"\n",
            "[Service]\nEnvironment='HSA_XNACK=1' HSA_ENABLE_SDMA=\"0\"\n",
        ),
    ] {
        fixes(name, before, after).ok().says(&format!("Fixed {name}:"));
    }
}

#[test]
fn every_other_byte_stays() {
    let file = |value: &str| {
        [
            b"\xef\xbb\xbf# caf\xe9\r\nFROM x\r\nENV HSA_XNACK=",
            value.as_bytes(),
            b" A=\xff \r\n\r\n# end",
        ]
        .concat()
    };
    fixes("Dockerfile", file("true"), file("1"))
        .ok()
        .says("Dockerfile:3: HSA_XNACK: `true` is now `1`");
}

#[test]
fn a_comment_that_was_part_of_a_value_gets_its_own_line() {
    fixes(
        "a.env",
        "A=1\r\nHSA_ENABLE_SDMA=0 # hangs\r\n",
        "A=1\r\n# hangs\r\nHSA_ENABLE_SDMA=0\r\n",
    )
    .ok();
}

#[test]
fn what_is_doubtful_or_serves_another_variable_is_left() {
    for (name, text) in [
        ("a.env", "HSA_OVERRIDE_GFX_VERSION=10.3\nROCM_VISIBLE_DEVICES=0\nTENSILE_DB=010\n"),
        (
            "Dockerfile",
            "FROM x\nENV HSA_OVERRIDE_GFX_VERSION=gfx90a\nRUN make ARCH=$HSA_OVERRIDE_GFX_VERSION\n",
        ),
        ("Dockerfile", "FROM x\nARG ON=true\nENV HSA_XNACK=$ON\n"),
        ("a.yaml", "environment:\n  HSA_XNACK: &on 'true'\n  OTHER: *on\n"),
    ] {
        fixes(name, text, text).exits(1);
    }
}

#[test]
fn it_exits_by_what_remains_and_spares_an_ignored_rule() {
    fixes(
        "a.env",
        "HSA_XNACK=true\nGPU_MAX_HW_QUEUES=many\n",
        "HSA_XNACK=1\nGPU_MAX_HW_QUEUES=many\n",
    )
    .exits(1)
    .prints("1 error in");
    let home = Home::new();
    home.write("a.env", "HSA_XNACK=true\n");
    home.run("check --fix --ignore misread a.env").ok();
    assert_eq!(home.read("a.env"), "HSA_XNACK=true\n");
}

#[test]
fn a_symlink_and_a_mode_are_kept_and_a_read_only_file_is_not_touched() {
    let home = Home::new();
    let target = home.write("target", "export HSA_XNACK=true\n");
    symlink("target", home.path("a.sh")).unwrap();
    fs::set_permissions(&target, Permissions::from_mode(0o555)).unwrap();
    home.run("check --fix a.sh").exits(2).says("cannot write a.sh").prints("[misread]");
    fs::set_permissions(&target, Permissions::from_mode(0o750)).unwrap();
    home.run("check --fix a.sh").ok();
    assert!(home.path("a.sh").is_symlink());
    assert_eq!(home.read("target"), "export HSA_XNACK=1\n");
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o750);
}
