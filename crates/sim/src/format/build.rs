use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// How a library is built.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Build {
    /// A program, and then each of its arguments. No shell reads them.
    pub command: Vec<String>,
    /// The files and folders whose change makes it run.
    #[default(vec![".".to_owned()])]
    pub sources: Vec<String>,
    /// Where it runs, and where its sources are named from. It is relative to the scene.
    #[default = "."]
    pub folder: String,
}
