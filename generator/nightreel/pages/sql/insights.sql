-- With private members, `films` and `film_ratings` hold no figure for a film under five raters.
-- `rating_days` leaves their ratings out too.

-- name: ratings
select rating, sum(count) from film_ratings group by rating order by rating;

-- name: ratings_by_day
select day, ratings from rating_days;

-- name: credited_films
select count(distinct film_id) from film_credits where role = ?;

-- name: most_credited
select name, count(*) as films
from film_credits
where role = ?
group by name
order by films desc, name
limit 12;

-- name: best_directors
select name, avg(weighted_rating) as rating
from film_credits
join films on films.id = film_id
where role = 'director' and weighted_rating is not null and ratings_count >= (select chart_votes from dataset)
group by name
having count(*) >= 4
order by rating desc, name
limit 12;
