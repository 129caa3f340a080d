select sum(ratings_count * mean_rating) / sum(ratings_count) from users
