"""The pc image is built once, with content."""
import pytest

from images import built
from pictures import photo
from program import Program

STILL = "\ufeff[object]\r\nspin = 0\r\n[camera]\r\nposition = 0 0 6\r\n"


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """A folder named "my shop", and a kmspin to preview it with."""
    kmspin = Program(tmp_path_factory.mktemp("shop"))
    kmspin.save("my shop/Photo.JPG", photo(1200, 800))
    kmspin.write("my shop/kmspin.conf", STILL)
    return kmspin


@pytest.fixture(scope="session")
def pc_image(shop):
    return built("pc", f"CONTENT={shop.folder}/my shop")


@pytest.fixture(scope="session")
def shop_picture(shop):
    return shop.render({}, "my shop", size=(800, 600))
