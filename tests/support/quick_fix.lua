-- Does what a user does: opens the file, goes to the chain, picks the fold from the menu, and saves.
local function chain()
  return vim.iter(vim.diagnostic.get(0)):find(function(each) return each.code == "chained-actions" end)
end

vim.cmd("filetype on")
vim.cmd.edit(arg[1])
assert(vim.wait(60000, chain), "no diagnostic arrived")
vim.api.nvim_win_set_cursor(0, { chain().lnum + 1, chain().col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("^Fold") end })
assert(vim.wait(60000, function() return not chain() end), "the chain is still reported")
vim.cmd("wall")
