//! Runs Luau's own type checker and linter: `luau_check DEFINITIONS SCRIPT...`. Any remark fails.

use std::error::Error;
use std::fs::read_to_string;
use std::process::ExitCode;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let files: Vec<String> = std::env::args().skip(1).collect();
    let [definitions, scripts @ ..] = &files[..] else { return Err("name the definitions".into()) };
    let mut checker = luau_analyze::Checker::new()?;
    checker.add_definitions_with_name(&read_to_string(definitions)?, definitions)?;

    let mut code = ExitCode::SUCCESS;
    for script in scripts {
        for remark in checker.check(&read_to_string(script)?)?.diagnostics {
            println!("{script}:{}: {}", remark.line + 1, remark.message);
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
