-- Filters 2,000 rows, sorts them by price and writes a line for each, as shop.txt does.
-- Prints the median tick in ms, and the length of the text.
local rows, greed = {}, 2
for n = 0, 1999 do rows[n + 1] = { name = "item" .. n, base = n * 7919 % 2003, stock = n % 3 } end

local function price(row) return row.base * greed end
local function line(row) return row.name .. ": " .. price(row) end

local times, answer = {}, 0
for tick = 1, 200 do
    local start, in_stock, lines = os.clock(), {}, {}
    for _, row in ipairs(rows) do
        if row.stock > 0 then in_stock[#in_stock + 1] = row end
    end
    table.sort(in_stock, function(a, b) return price(a) < price(b) end)
    for at, row in ipairs(in_stock) do lines[at] = line(row) end
    answer = #table.concat(lines, "|")
    times[tick] = (os.clock() - start) * 1000
end
table.sort(times)
print(times[100], answer)
