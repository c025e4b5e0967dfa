--!strict
-- The parts of `cx` that only explain a tick. On every other tick they must cost next to nothing, so
-- they test for that without leaving Luau. An error inside a stage also keeps its line this way.

type Method = (cx: any, ...any) -> ...any

return function(tick: { is_explained: boolean }, open: Method, close: Method)
	local function only_to_explain(method: Method): Method
		return function(cx: any, ...: any)
			if tick.is_explained then
				method(cx, ...)
			end
		end
	end

	local function finish(cx: any, ...: any): ...any
		close(cx)
		return ...
	end

	local function stage(cx: any, label: string, work: (...any) -> ...any, ...: any): ...any
		if type(work) ~= "function" then
			error("write `cx:stage(label, work)`, where `work` must be a function", 2)
		end
		if not tick.is_explained then
			return work(...)
		end
		open(cx, label)
		return finish(cx, work(...))
	end

	return only_to_explain, stage
end
