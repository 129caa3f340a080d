-- The catalogue in the order in which a browser has it, so that ties fall the same way.
select id, title, year, genres, position, coalesce(ratings_count, 0) as votes
from films
order by chart_rank
