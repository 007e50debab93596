-- The 20th Fibonacci number, by recursion, as fib.txt has it. Prints the median tick in ms, and the number.
local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end

local times, answer = {}, 0
for tick = 1, 200 do
    local start = os.clock()
    answer = fib(20)
    times[tick] = (os.clock() - start) * 1000
end
table.sort(times)
print(times[100], answer)
