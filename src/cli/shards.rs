//! The flags that spread `sweep` and `hunt` over several machines.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use quarterstep_sim::Scene;
use quarterstep_sim::lab::{Part, Shard};
use quarterstep_sim::output::{Content, Destination};

use super::SceneArgs;

#[derive(Args)]
pub struct Shards {
    /// Run only the Kth of N equal shares of the takes, with K from 1
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Write that share's results to this file, for --join
    #[arg(long, value_name = "FILE", requires = "shard")]
    part: Option<PathBuf>,
    /// Take the results from every share's --part, and give what one whole run would
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "shard")]
    pub join: Vec<PathBuf>,
}

impl Shards {
    /// Where the part goes. It is checked before the work.
    pub fn destination(&self, args: &SceneArgs, scene: &Scene) -> Result<Option<Destination>> {
        let Some(path) = &self.part else { return Ok(None) };
        Ok(Some(args.destination(scene, path, Content::Other)?))
    }

    /// Refuses another output that would replace a part.
    pub fn keep_clear_of(&self, output: &std::path::Path) -> Result<()> {
        if self.part.as_deref() == Some(output) {
            anyhow::bail!("{}: --part and another output are the same file", output.display());
        }
        Destination::new(output, Content::Other, &self.join)?;
        Ok(())
    }

    pub fn parts(&self) -> Result<Vec<Part>> {
        Ok(self.join.iter().map(|path| Part::read(path)).collect::<Result<_, _>>()?)
    }
}
