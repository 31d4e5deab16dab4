-- Neovim 0.11 or later. Copy this into init.lua, or into ~/.config/nvim/plugin/.
vim.lsp.config("refactor", {
  cmd = { "refactor", "lsp" },
  filetypes = { "yaml" },
  root_markers = { "refactor.toml", ".git" },
})
vim.lsp.enable("refactor")
