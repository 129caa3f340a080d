select users.position, films.position, ratings.rating
from ratings
cross join users on users.id = ratings.user_id
cross join films on films.id = ratings.film_id
