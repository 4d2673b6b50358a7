-- How many games the filters pick.
SELECT count(*) AS games FROM chosen
