"""What kernels may be written with."""


def test_a_method_does_not_hide_a_field_of_its_name_in_another_tuple(package):
    shapes = """
        from typing import NamedTuple

        @compiled_methods
        class Square(NamedTuple):
            side: float
            def radius(self):
                return self.side / 2

        class Disc(NamedTuple):
            radius: float

        @kernel
        def reach(square, disc):
            return square.radius() + disc.radius
    """
    package.write("shapes", shapes)
    game = "from gamepath.shapes import *; print(reach(Square(3.0), Disc(10.0)))"
    assert package.run(game) == "11.5"
