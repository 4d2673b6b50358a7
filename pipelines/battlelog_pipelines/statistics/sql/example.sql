SELECT rules, origin, weapon, count(*) AS attacks, sum(out_of_action) AS casualties
FROM attacks
GROUP BY ALL
ORDER BY casualties DESC
LIMIT 20
