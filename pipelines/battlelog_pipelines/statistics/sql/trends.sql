-- Each gang's record by year, quarter, month or day, as suits the span. One event goes by its rounds.
, span AS (SELECT coalesce(max(date) - min(date), 0) AS days FROM chosen WHERE counted),
periods AS (
    SELECT game_id, CASE
        WHEN days > 1460 THEN strftime(date, '%Y')
        WHEN days > 365 THEN strftime(date, '%Y Q') || quarter(date)
        WHEN days > 31 THEN strftime(date, '%Y-%m')
        WHEN days > 3 THEN strftime(date, '%Y-%m-%d')
        ELSE 'Round ' || format('{:02d}', event_round)
    END AS period
    FROM chosen, span
)
SELECT rules, gang, period, count(*) AS games, sum(points) AS points
FROM (SELECT rules, gang, game_id, avg(points) AS points FROM entrants WHERE counted GROUP BY ALL)
JOIN periods USING (game_id)
WHERE gang IS NOT NULL AND period IS NOT NULL
GROUP BY ALL
ORDER BY ALL
