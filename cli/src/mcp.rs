//! `axsnap mcp`: the browser tools over the Model Context Protocol, on standard input and output.

use std::sync::Arc;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Args;
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::launch::{block_on, termination};
use crate::tools::table::{PREFIX, TOOLS, Tool};
use crate::tools::{Invocation, Reply, Settings, Toolbox};

/// Serve a browser to an agent, as an MCP server on standard input and output
#[derive(Args)]
#[command(after_help = "Example:\n  claude mcp add axsnap -- axsnap mcp")]
pub struct McpCommand {
    #[command(flatten)]
    settings: Settings,
}

impl McpCommand {
    pub fn run(self) -> Result<u8> {
        serve(self.settings).map(|()| 0)
    }
}

/// Serves until the client hangs up or a signal comes.
fn serve(settings: Settings) -> Result<()> {
    let toolbox = Arc::new(Toolbox::new(settings)?);
    block_on(async {
        let serve = async {
            match Server(Arc::clone(&toolbox)).serve(rmcp::transport::stdio()).await {
                Ok(service) => Ok(service.waiting().await.map(drop)?),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error).context("the client did not start an MCP session"),
            }
        };
        let served = tokio::select! {
            () = termination()? => Ok(()),
            served = serve => served,
        };
        toolbox.close().await.and(served)
    })
}

struct Server(Arc<Toolbox>);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("axsnap", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let describe = |tool: &Tool| {
            let described =
                model::Tool::new(format!("{PREFIX}{}", tool.name), tool.about, tool.schema());
            match tool.read_only {
                true => described.with_annotations(ToolAnnotations::new().read_only(true)),
                false => described,
            }
        };
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = request.name.strip_prefix(PREFIX).and_then(Tool::named).ok_or_else(|| {
            ErrorData::invalid_params(format!("there is no tool {:?}", request.name), None)
        })?;
        let arguments = request.arguments.unwrap_or_default();
        let invocation = Invocation { tool: tool.name.to_owned(), arguments, shell_folder: None };
        let Reply { text, png, failed, .. } = tokio::select! {
            biased;
            () = context.ct.cancelled() => Reply::failure("the call was cancelled"),
            reply = self.0.call(invocation) => reply,
        };
        let text = (!text.is_empty() || png.is_none()).then(|| ContentBlock::text(text));
        let picture = png.map(|png| ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"));
        let content = text.into_iter().chain(picture).collect();
        Ok(if failed { CallToolResult::error(content) } else { CallToolResult::success(content) }
            .into())
    }
}
