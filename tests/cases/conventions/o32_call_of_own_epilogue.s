# The first case leaves by `jal`, where `j` was meant.
main:   li    $a0, 3
        jal   size
        li    $v0, 10
        syscall
size:   addiu $sp, $sp, -4
        sw    $ra, 0($sp)
        bltz  $a0, minus
        move  $v0, $a0
        jal   done
minus:  negu  $v0, $a0
done:   lw    $ra, 0($sp)
        addiu $sp, $sp, 4
        jr    $ra
