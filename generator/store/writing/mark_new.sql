update recommendations
set is_new = 1
where user_id = :user_id and film_id not in (select value from json_each(:known))
