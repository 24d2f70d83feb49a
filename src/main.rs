#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    rocm_envtui::cli::main()
}
