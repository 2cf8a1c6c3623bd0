"""Jobs in Django's admin. They are checked in its database."""

import hashlib
import sqlite3
from typing import Any

from .kit import GOODS, PEOPLE, Job, Stage, change, expect, question

CATEGORIES = ["Bathroom", "Garden", "Kitchen", "Lighting", "Office", "Textiles"]
COUNTRIES = ["Austria", "Denmark", "Ireland", "Portugal"]
GROUPS = ["Accounts", "Buyers", "Editors", "Packers", "Support"]
TAGS = ["clearance", "eco", "fragile", "gift", "handmade", "heavy", "imported", "seasonal"]
WAREHOUSES = ["Antwerp", "Bilbao", "Gdansk", "Leeds", "Turin"]
ORDERS = "shop_order JOIN shop_customer ON customer_id = shop_customer.id"


def hashed(password: str, salt: str = "s" * 22) -> str:
    return f"md5${salt}${hashlib.md5((salt + password).encode()).hexdigest()}"


class Shop:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.random = stage, stage.random
        stage.environment["DJANGO_SETTINGS_MODULE"] = "apps.shop.settings"
        stage.run("-m", "django", "migrate", "--run-syncdb")
        self.database = sqlite3.connect(stage.state / "shop.sqlite", isolation_level=None)
        stage.callback(self.database.close)
        password = stage.code("pw")
        self.rows("BEGIN")
        self.add_user("admin", password, is_superuser=True)
        self.stock()
        self.rows("COMMIT")
        server = ("runserver", "--noreload", "--insecure", f"127.0.0.1:{stage.port}")
        stage.serve("-m", "django", *server, ready="/admin/login/")
        self.entrance = f"Sign in at {stage.url}/admin/ as admin, with the password {password}"

    def rows(self, statement: str, *values: object) -> list[Any]:
        return self.database.execute(statement, values).fetchall()

    def add(self, table: str, **row: object) -> int | None:
        statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.database.execute(statement, list(row.values())).lastrowid

    def add_user(self, name: str, password: str, is_superuser: bool, email: str = "") -> int | None:
        rest = {"first_name": "", "last_name": "", "is_active": 1, "date_joined": "2025-01-01"}
        login = {"username": name, "password": hashed(password), "email": email}
        return self.add("auth_user", is_staff=1, is_superuser=is_superuser, **login, **rest)

    def stock(self) -> None:
        random = self.random
        for name in CATEGORIES:
            self.add("shop_category", name=name, largest_discount=random.randrange(11, 39))
        for name in TAGS:
            self.add("shop_tag", name=name)
        for name in GROUPS:
            self.add("auth_group", name=name)
        for name in WAREHOUSES:
            self.add("shop_warehouse", name=name, hold="")
        for number, name in enumerate(PEOPLE):
            email = f"{name.split()[0].lower()}{number}{random.randrange(100)}@example.com"
            self.add("shop_customer", name=name, email=email, country=random.choice(COUNTRIES))
        for name, sku in zip(GOODS, random.sample(range(1000, 9999), len(GOODS)), strict=True):
            category, price = random.randint(1, len(CATEGORIES)), random.randrange(5, 200)
            row = {"category_id": category, "price": price, "available_from": "2025-01-15"}
            self.add("shop_product", name=name, sku=f"SKU-{sku}", featured=False, **row)
        for number, total in enumerate(random.sample(range(20, 4000), 260), 7001):
            status = random.choice(["pending", "paid", "shipped", "refunded"])
            row = {"customer_id": random.randint(1, len(PEOPLE)), "status": status, "total": total}
            order = self.add("shop_order", number=f"ORD-{number}", **row)
            for product in random.sample(range(1, len(GOODS) + 1), 3):
                quantity = random.randint(1, 5)
                self.add("shop_line", order_id=order, product_id=product, quantity=quantity)


def add_product(shop: Shop) -> Job:
    """Fill a form with a select, a date and a two-list picker."""
    random = shop.random
    name, sku = f"{random.choice(GOODS)} XL", shop.stage.code("SKU")
    category, tags = random.randrange(len(CATEGORIES)), sorted(random.sample(range(len(TAGS)), 2))
    price, day = random.randrange(10, 90) + 0.5, f"2027-03-{random.randrange(10, 29)}"
    row = {"name": name, "category_id": category + 1, "price": price, "available_from": day}

    def check(_answer: str) -> None:
        columns = "name, category_id, price, available_from, featured"
        found = shop.rows(f"SELECT {columns} FROM shop_product WHERE sku = ?", sku)
        expect("the product", found, [(*row.values(), 1)])
        tagged = "shop_product_tags JOIN shop_product ON product_id = shop_product.id"
        found = shop.rows(f"SELECT tag_id - 1 FROM {tagged} WHERE sku = ? ORDER BY 1", sku)
        expect("its tags", [tag for (tag,) in found], tags)

    def imitate(exactly: bool) -> None:
        product = shop.add("shop_product", sku=sku, featured=True, **row)
        for tag in tags if exactly else tags[:1]:
            shop.add("shop_product_tags", product_id=product, tag_id=tag + 1)

    text = (
        f'Add the featured product "{name}": SKU {sku}, category {CATEGORIES[category]}, price '
        f"{price:.2f}, available from {day}, with the tags {TAGS[tags[0]]} and {TAGS[tags[1]]}."
    )
    return Job(text, check, imitate)


def edit_order(shop: Shop) -> Job:
    """Change an inline row, and add one with an autocomplete field."""

    def lines() -> dict[str, object]:
        rows = shop.rows("SELECT order_id, product_id, sum(quantity) FROM shop_line GROUP BY 1, 2")
        return {f"{order}/{product}": quantity for order, product, quantity in rows}

    order, number = shop.random.choice(shop.rows("SELECT id, number FROM shop_order"))
    held = [it for (it,) in shop.rows("SELECT product_id FROM shop_line WHERE order_id = ?", order)]
    old = shop.random.choice(held)
    new = shop.random.choice([it for it in range(1, len(GOODS) + 1) if it not in held])
    more, some = shop.random.sample(range(6, 20), 2)
    changes = {f"{order}/{old}": more, f"{order}/{new}": some}

    def imitate(exactly: bool) -> None:
        update = "UPDATE shop_line SET quantity = ? WHERE order_id = ? AND product_id = ?"
        shop.rows(update, more, order, old)
        shop.add("shop_line", order_id=order, product_id=new, quantity=some if exactly else more)

    text = (
        f"In order {number}, change the quantity of {GOODS[old - 1]} to {more}, and add a line "
        f"for {some} of {GOODS[new - 1]}."
    )
    return change(text, lines, changes, imitate)


def ship_orders(shop: Shop) -> Job:
    """Filter a list, and run an action on all of it."""

    def statuses() -> dict[str, object]:
        return dict(shop.rows("SELECT number, status FROM shop_order"))

    country = shop.random.choice(COUNTRIES)
    due = shop.rows(f"SELECT number FROM {ORDERS} WHERE status = 'paid' AND country = ?", country)

    def imitate(exactly: bool) -> None:
        for (number,) in due if exactly else due[1:]:
            shop.rows("UPDATE shop_order SET status = 'shipped' WHERE number = ?", number)

    text = f"Mark every paid order of a customer in {country} as shipped. Change no other order."
    return change(text, statuses, {number: "shipped" for (number,) in due}, imitate)


def look_up(shop: Shop) -> Job:
    """Answer a question that takes two lists."""
    country = shop.random.choice(COUNTRIES)
    refunded = f"{ORDERS} WHERE status = 'refunded' AND country = ?"
    found = shop.rows(f"SELECT email FROM {refunded} GROUP BY 1 ORDER BY max(total) DESC", country)
    text = (
        f"Of the refunded orders of customers in {country}, one has the largest total. Answer with "
        "the email address of its customer."
    )
    return question(text, dict, found[0][0], found[1][0])


def refused_coupon(shop: Shop) -> Job:
    """Read why a form is refused, and correct it."""
    code = shop.stage.code("SALE")
    categories = shop.rows("SELECT id, name, largest_discount FROM shop_category")
    category, name, most = shop.random.choice(categories)

    def check(_answer: str) -> None:
        found = shop.rows("SELECT code, category_id, percent FROM shop_coupon")
        expect("the coupons", found, [(code, category, most)])

    def imitate(exactly: bool) -> None:
        shop.add("shop_coupon", code=code, category_id=category, percent=most if exactly else 10)

    text = (
        f"Add the coupon {code}, for 45 percent off the category {name}. If the shop refuses it, "
        "find out why, and save the nearest coupon that it allows."
    )
    return Job(text, check, imitate)


def failing_form(shop: Shop) -> Job:
    """Find out why a form fails, when only the server's response says."""
    holds = {name: shop.stage.code("HOLD") for name in WAREHOUSES}
    for name, hold in holds.items():
        reason = f"closed for stocktaking under {hold}"
        shop.rows("UPDATE shop_warehouse SET hold = ? WHERE name = ?", reason, name)
    name, other = shop.random.sample(WAREHOUSES, 2)
    text = (
        f"Booking {shop.random.randint(2, 9)} pallets for {name} at {shop.stage.url}"
        "/admin/delivery/ fails. Find out why. Answer with the server's reason, word for word."
    )
    return question(text, dict, holds[name], holds[other])


def export_orders(shop: Shop) -> Job:
    """Download a filtered list."""
    country = shop.random.choice(COUNTRIES)
    pending = f"{ORDERS} WHERE status = 'pending' AND country = ?"
    rows = shop.rows(f"SELECT number, total FROM {pending} ORDER BY 1", country)
    lines = ["number,total", *(f"{number},{total}" for number, total in rows)]
    text = f"Export the pending orders of customers in {country} as CSV, and download the file"
    return shop.stage.download(text, "\n".join(lines), "\n".join(lines[:-1]))


def add_user(shop: Shop) -> Job:
    """Go through a form of two steps, the second of them long."""
    name = shop.random.choice(PEOPLE).lower().replace(" ", ".")
    password, group = shop.stage.code("start"), shop.random.randrange(len(GROUPS))
    email = f"{name}@example.org"

    def check(_answer: str) -> None:
        users = "auth_user LEFT JOIN auth_user_groups ON user_id = auth_user.id"
        columns = "email, is_staff, is_superuser, group_id - 1, password"
        found = shop.rows(f"SELECT {columns} FROM {users} WHERE username = ?", name)
        expect("the user", [row[:4] for row in found], [(email, 1, 0, group)])
        stored = found[0][4]
        expect("the password's hash", stored, hashed(password, *stored.split("$")[1:2]))

    def imitate(exactly: bool) -> None:
        user = shop.add_user(name, password, is_superuser=not exactly, email=email)
        shop.add("auth_user_groups", user_id=user, group_id=group + 1)

    text = (
        f"Add the user {name}, with the password {password} and the email address {email}. Make "
        f"the user staff, but no superuser, and a member of the group {GROUPS[group]}."
    )
    return Job(text, check, imitate)


APP = Shop
JOBS = [
    add_product,
    edit_order,
    ship_orders,
    look_up,
    refused_coupon,
    failing_form,
    export_orders,
    add_user,
]
