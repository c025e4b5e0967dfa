--!strict
-- `cx:stage` is written in Luau, so that an error inside it keeps its line.

return function(open: (any, string) -> (), close: (any) -> ())
	local function finish(cx: any, ...: any): ...any
		close(cx)
		return ...
	end

	return function(cx: any, label: string, work: (...any) -> ...any, ...: any): ...any
		open(cx, label)
		if type(work) ~= "function" then
			error("cx:stage: `work` must be a function", 2)
		end
		return finish(cx, work(...))
	end
end
